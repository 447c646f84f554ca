package main

import (
	options "flag"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = options.Bool("update", false, "rewrite the expected output in the transcripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"eea": main}) }

func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir: dir, UpdateScripts: *update, RequireUniqueNames: true,
		Condition: func(name string) (bool, error) {
			info, _ := debug.ReadBuildInfo()
			return slices.Contains(info.Settings, debug.BuildSetting{Key: "-" + name, Value: "true"}), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits, as in "exits 2 stability", runs eea and checks its exit code, and that it explains
// itself briefly on standard error alone.
func exits(ts *testscript.TestScript, _ bool, arguments []string) {
	err := ts.Exec("eea", arguments[1:]...)
	if err == nil || err.Error() != "exit status "+arguments[0] {
		ts.Fatalf("got %v, want exit status %s", err, arguments[0])
	}
	if message := ts.ReadFile("stderr"); !strings.HasPrefix(message, "eea: ") || strings.Count(message, "\n") > 2 || ts.ReadFile("stdout") != "" {
		ts.Fatalf("an error must be one or two lines on standard error, with nothing on standard output")
	}
}

func TestTranscripts(t *testing.T) { runScripts(t, "../../testdata/transcripts") }

// TestExamples runs the examples in the help, and the lines of the manual that start
// with eea in an sh block. Those of one command or one page share a folder.
func TestExamples(t *testing.T) {
	dir := t.TempDir()
	save := func(name string, lines []string, files ...string) {
		script := ""
		for _, line := range lines {
			line, _, _ = strings.Cut(line, " #")
			script += "exec " + strings.ReplaceAll(line, `"`, "'") + "\n"
		}
		script += strings.Join(files, "")
		if err := os.WriteFile(filepath.Join(dir, name+".txtar"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range commands() {
		if len(c.examples) == 0 {
			t.Errorf("%s has no example", c.name)
		}
		if c.mostFiles == 0 { // the transcripts run the others, on files that they make
			save("help-"+c.name, c.examples)
		}
	}
	savedFile := regexp.MustCompile("(?s)Save it as `([^`]+)`.\n\n```python\n(.*?)```")
	pages, _ := filepath.Glob("../../docs/*.md")
	readme, _ := filepath.Glob("../../README.md")
	for _, page := range append(pages, readme...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		var lines, files []string
		for _, found := range savedFile.FindAllStringSubmatch(string(text), -1) {
			files = append(files, "-- "+found[1]+" --\n"+found[2])
		}
		inside := false
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") {
				inside = line == "```sh"
			} else if inside && strings.HasPrefix(line, "eea ") {
				lines = append(lines, line)
			}
		}
		save(strings.TrimSuffix(filepath.Base(page), ".md"), lines, files...)
	}
	runScripts(t, dir)
}
