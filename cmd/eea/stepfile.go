package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/columns"
	"eea/eea/model"
	"eea/eea/report"
)

func stepsFlag() cli.Flag {
	return option(ownFlags, "steps", "in place of --beta, take beta(k) from a `file` that vss wrote, or from a column of numbers")
}

// stepFile returns the sequence of --steps, or nil if it was not given.
func (j *job) stepFile() []float64 {
	return readStepFile(j, func(cell string) (float64, error) {
		if beta, err := strconv.ParseFloat(cell, 64); err == nil && !math.IsNaN(beta-beta) { // far quicker than a rational
			return beta, nil
		}
		beta, err := model.Parse(cell)
		return beta.Float(), err
	})
}

// readStepFile is stepFile for numbers of either kind.
func readStepFile[T float64 | model.Number](j *job, parse func(string) (T, error)) (steps []T) {
	if !j.has("steps") {
		return nil
	}
	j.read("steps", j.text("steps"), func(r io.Reader) error {
		cells, err := stepCells(r)
		if err != nil || len(cells) == 0 {
			return cmp.Or(err, errors.New("holds no step sizes"))
		}
		steps = make([]T, len(cells))
		for k, cell := range cells {
			if steps[k], err = parse(cell); err != nil {
				return fmt.Errorf("beta(%d): %w", k, err)
			}
			if strings.HasPrefix(cell, "-") && strings.Trim(cell, "-+0.eE") != "" {
				return fmt.Errorf("beta(%d) is negative: %s", k, model.Quote(cell))
			}
		}
		return nil
	})
	return steps
}

// stepCells reads any format that vss writes, which its first characters tell apart.
func stepCells(file io.Reader) (cells []string, err error) {
	r := bufio.NewReader(decoded(file))
	start, _ := r.Peek(64) // a shorter file is for the parsers to judge
	switch start = bytes.TrimSpace(start); {
	case bytes.HasPrefix(start, []byte("/*")):
		return readCArray(r)
	case !bytes.HasPrefix(start, []byte("{")):
		return columns.ReadColumn(r, "beta", eea.MostIterations)
	}
	var numbers []json.Number
	if _, found, err := readKey(r, "beta", &numbers); !found || err != nil {
		return nil, cmp.Or(err, errors.New(`has no array "beta"`))
	}
	for _, n := range numbers {
		cells = append(cells, n.String())
	}
	return cells, nil
}

func readCArray(r io.Reader) ([]string, error) {
	text, err := io.ReadAll(r)
	_, body, _ := strings.Cut(string(text), "= {")
	body, _, closed := strings.Cut(body, "}")
	if err == nil && !closed {
		err = errors.New("has no whole C array")
	}
	return strings.Fields(strings.ReplaceAll(body, ",", " ")), err
}

// writeSequence is write for a curve, whose step sizes can also be a C array.
func (j *job) writeSequence(out *output, r *report.Report) error {
	if out.format == "c" {
		return j.writeWith(out, r, func(w io.Writer) error { return writeCArray(w, r) })
	}
	return j.write(out, r)
}

// writeCArray writes a curve's step sizes as a C header. No text of the user's enters it.
func writeCArray(out io.Writer, r *report.Report) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "/* Step sizes from eea vss. Method: %s.\n", r.Standing)
	for _, f := range r.Setting {
		fmt.Fprintf(w, " *   %-8s%s\n", f.Label, f.Value)
	}
	fmt.Fprint(w, " * With x the last N inputs, newest first, update k is, for each i,\n")
	for _, line := range r.Model.UpdateRule("eea_steps[k]") {
		fmt.Fprintf(w, " *   %s\n", line)
	}
	fmt.Fprintf(w, " * Define EEA_STEP_TYPE to change their type. */\n#ifndef EEA_STEPS_H\n#define EEA_STEPS_H\n\n"+
		"#ifndef EEA_STEP_TYPE\n#define EEA_STEP_TYPE float\n#endif\n#define EEA_STEP_COUNT %d\n\n"+
		"static const EEA_STEP_TYPE eea_steps[EEA_STEP_COUNT] = {\n", r.Table.Length)
	err := r.Table.Rows(func(row ...report.Value) error {
		_, err := fmt.Fprintf(w, "    %s,\n", row[1].Whole())
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprint(w, "};\n\n#endif\n")
	return w.Flush()
}
