package main

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// randomRequest returns a command line that is often out of reach, or lacks something.
func randomRequest(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] + " " }
	seldom := func(choices ...string) string {
		if random.IntN(3) > 0 {
			return ""
		}
		return pick(choices...)
	}
	line := pick(
		"stability "+pick("", "--method exact", "--method particles --tolerance 0.2", "--moment 4", "--beta 0.001",
			"--digits 20", "--certify", "--ia", "--order 4"),
		"steady "+pick("--beta 0.001", "--beta 0.3", "--beta 0.002 --compare", "--beta 0.001 --digits 20", "--symbolic",
			"--series 40", "--best --drift-var 1e-6 --method exact",
			"--beta 0.002 --order 6", "--beta 0.001 --ia", ""),
		"curve --iterations 20 "+pick("--beta 0.001", "--beta 0.3", "--beta 0.001 --spread",
			"--beta 0.001 --moment 3", ""),
		"vss --iterations 20 "+pick("", "--objective final", "--compare", "--digits 20", "--order 6"),
		"build --count "+pick("", "--order 6"),
	)
	return line + pick("--N 2", "--N 9", "--N 12", "--N 14") + "--max-memory 100MiB " +
		seldom("--M 2", "--M 4", "--ar 0.7", "--tone 0.1,1") +
		seldom("--input laplace", "--input binary") +
		seldom("--algorithm nlms", "--algorithm tdnlms", "--algorithm vr-tdnlms", "--algorithm nlms --updates 2",
			"--algorithm momentum", "--algorithm sign-error") +
		seldom("--leak 0.1", "--path 0,1", "--path 1,0.5 --path-estimate 1,0.2", "--path 0,1 --path-estimate 1,-1")
}

var suggested = regexp.MustCompile(`(?m)(?:^  |run: )eea (.*)$`)

func TestEverySuggestionAnswers(t *testing.T) {
	t.Parallel()
	lines := []string{
		"stability --N 451 --algorithm nlms --leak 0.1 --method particles",
		"stability --N 8 --method particles --path " + strings.Repeat("0,", 1400) + "1",
		"steady", "design",
	}
	requests := 24
	if os.Getenv("EEA_SLOW") != "" {
		requests = 1500
	}
	random := rand.New(rand.NewPCG(13, 1))
	for range requests {
		lines = append(lines, randomRequest(random))
	}
	ran := map[string]bool{}
	for _, line := range lines {
		output, _ := exec.Command("eea", strings.Fields(line)...).CombinedOutput()
		for _, match := range suggested.FindAllStringSubmatch(string(output), -1) {
			if next := match[1]; !ran[next] {
				ran[next] = true
				mustAnswer(t, line, next)
			}
		}
	}
	if t.Logf("%d requests made %d suggestions", len(lines), len(ran)); len(ran) < requests/3 {
		t.Error("too few requests were refused to show anything")
	}
}

func mustAnswer(t *testing.T, asked, next string) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	start := time.Now()
	output, err := exec.CommandContext(ctx, "eea", strings.Fields(next)...).CombinedOutput()
	if err != nil {
		t.Errorf("eea %.200s\nsuggests eea %.200s\nwhich gives %v: %s", asked, next, err, output)
	}
	t.Logf("%v: %.200s", time.Since(start).Round(time.Millisecond), next)
}
