package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"eea/eea/model"
)

// Every flag with a value is a string here, and is parsed exactly by the methods below.

// The headings of the help.
const (
	ownFlags    = ""
	methodGroup = "Method:"
	modelGroup  = "Model:"
	outputGroup = "Output:"
)

// option returns a flag with a value. A word in backquotes in its usage names the value.
func option(group, name, usage string) cli.Flag {
	return &cli.StringFlag{Category: group, Name: name, Usage: usage}
}

// toggle returns a flag without a value.
func toggle(group, name, usage string) cli.Flag {
	return &cli.BoolFlag{Category: group, Name: name, Usage: usage, DisableDefaultText: true}
}

func (j *job) fail(err error) {
	if j.err == nil {
		j.err = err
	}
}

// invalid records a fault in a flag.
func (j *job) invalid(name, format string, arguments ...any) {
	j.fail(model.Invalid(name, format, arguments...))
}

// has reports whether a flag was given.
func (j *job) has(name string) bool { return slices.Contains(j.given, name) }

// on reports whether a toggle is on.
func (j *job) on(name string) bool { return j.cli.Bool(name) }

func (j *job) text(name string) string { return j.cli.String(name) }

// exclude records a fault if a flag is given with any of the others.
func (j *job) exclude(name string, others ...string) {
	if i := slices.IndexFunc(others, j.has); i >= 0 && j.has(name) {
		j.invalid(name, "cannot go with --%s", others[i])
	}
}

// onlyWith records a fault if any of the flags is given where it would be ignored.
func (j *job) onlyWith(used bool, condition string, names ...string) {
	if i := slices.IndexFunc(names, j.has); i >= 0 && !used {
		j.invalid(names[i], "does nothing without %s", condition)
	}
}

// require records a fault if a flag is missing, and shows how to give it.
func (j *job) require(name, meaning, example string) {
	if !j.has(name) {
		j.fail(usagef("--%s, %s, is required; try\n  %s --%s %s", name, meaning, j.commandLine(), name, example))
	}
}

// commandLine returns the command as it was typed, without the given flags and their values.
func (j *job) commandLine(without ...string) string {
	words := []string{"eea"}
	for i := 0; i < len(j.arguments); i++ {
		word := j.arguments[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if strings.HasPrefix(word, "-") && slices.Contains(without, name) {
			if _, takesValue := j.cli.Value(name).(string); takesValue && !hasValue {
				i++
			}
			continue
		}
		if word == "" || strings.ContainsAny(word, " \t\n\"'\\$`[]()<>;&|*?#~!{}") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// choice returns a flag's value, which must be one of the choices. The first is the default.
func (j *job) choice(name string, choices ...string) string {
	value := strings.ToLower(j.text(name))
	if slices.Contains(choices, value) {
		return value
	}
	if j.has(name) {
		j.invalid(name, "%s is not one of %s", model.Quote(j.text(name)), strings.Join(choices, ", "))
	}
	return choices[0]
}

func (j *job) parse(name, text string) model.Number {
	n, err := model.Parse(text)
	if err != nil {
		j.invalid(name, "%v", err)
	}
	return n
}

// number returns a flag's value, or the default if it was not given.
func (j *job) number(name string, otherwise model.Number) model.Number {
	if !j.has(name) {
		return otherwise
	}
	return j.parse(name, j.text(name))
}

// positive is number for a value that must be above 0.
func (j *job) positive(name string, otherwise float64) float64 {
	x := j.number(name, model.Float(otherwise)).Float()
	if j.has(name) && x <= 0 {
		j.invalid(name, "must be positive, not %g", x)
	}
	return x
}

// count returns a whole number from least to most, which may be written as 1e6.
func (j *job) count(name string, otherwise, least, most int) int {
	if !j.has(name) {
		return otherwise
	}
	n := j.parse(name, j.text(name)).Rat()
	if !n.IsInt() || !n.Num().IsInt64() || n.Num().Int64() < int64(least) || n.Num().Int64() > int64(most) {
		j.invalid(name, "must be a whole number from %d to %d, not %g", least, most, model.Rational(n).Float())
		return least
	}
	return int(n.Num().Int64())
}

// bytes returns a size such as 2GiB or 500MB, or 0 if it was not given.
func (j *job) bytes(name string) int64 {
	if !j.has(name) {
		return 0
	}
	if strings.Contains(j.text(name), ",") {
		j.invalid(name, "the comma in %s may mark decimals or thousands; write 1.5GB or 1500MB", model.Quote(j.text(name)))
	}
	n, err := humanize.ParseBytes(j.text(name))
	if plain, notPlain := model.Parse(j.text(name)); notPlain == nil {
		n, err = uint64(max(0, min(plain.Float(), 1<<62))), nil
	}
	if err != nil || n < 1<<20 || n > 1<<62 {
		j.invalid(name, "%s is not a size of at least 1MiB, such as 500MiB or 8GiB", model.Quote(j.text(name)))
	}
	return int64(n)
}

// read passes the file that a flag names, or standard input for "-", to a parser.
func (j *job) read(name, path string, parse func(io.Reader) error) {
	j.fail(j.files.protect(path))
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			j.invalid(name, "%v", err)
			return
		}
		defer file.Close()
	}
	if err := parse(file); err != nil {
		j.invalid(name, "%s: %v", path, err)
	}
}
