// Figures redraws the four figures of Lara, Haddad and Tarrataca, "Advances on the Analysis
// of the LMS Algorithm with a Colored Measurement Noise", and one of a whole-horizon step
// sequence. Run it from the top of the repository:
//
//	go run ./docs/figures
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"eea/eea/chart"
)

func main() {
	log.SetFlags(0)
	folder := flag.String("o", filepath.Join("docs", "figures"), "the `folder` to draw in")
	format := flag.String("format", "svg", "svg, png or pdf")
	trials := flag.Int("trials", 0, "runs for each simulated point (default: the paper's, 1000000 and 200000)")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("figures: unexpected argument %q", flag.Arg(0))
	}
	if err := drawAll(context.Background(), *folder, *format, *trials); err != nil {
		log.Fatal("figures: ", err)
	}
}

func drawAll(ctx context.Context, folder, format string, trials int) error {
	p := paper{ctx, trials}
	for _, f := range []struct {
		name string
		make func() (chart.Figure, error)
	}{
		{"1-steady-mse", p.steadyMSE},
		{"2-divergence", p.divergence},
		{"3-step-sequences", p.stepSequences},
		{"4-learning-plane", p.learningPlane},
		{"whole-horizon", p.wholeHorizon},
	} {
		figure, err := f.make()
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		var picture bytes.Buffer
		if err := figure.Write(&picture, format); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, f.name+"."+format), picture.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
