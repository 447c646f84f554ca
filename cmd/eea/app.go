package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"eea/eea/model"
)

const (
	programSummary     = "predict exactly how an LMS adaptive filter behaves"
	programDescription = "" +
		"Exact expectation analysis drops the textbook assumption that the weights are independent of\n" +
		"the input, under which the bound on the step size can be twice too high."
)

// version is set by the release script. Otherwise it comes from the build.
var version string

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// app gives the parser only the flags that were typed, since its time grows as the square of their number.
func (j *job) app(running string) *cli.App {
	refuse := func(_ *cli.Context, err error, _ bool) error { return usagef("%v; see eea help", err) }
	app := &cli.App{
		Name: "eea", Usage: programSummary, Version: versionText(),
		Description:    programDescription + "\n\nExamples:\n  eea stability --N 3 --M 2 --L 3\n  eea help stability",
		OnUsageError:   refuse,
		ExitErrHandler: func(*cli.Context, error) {}, // run reports errors
	}
	for _, c := range commands() {
		parsed := &cli.Command{
			Name: c.name, Usage: c.summary, HideHelp: true, OnUsageError: refuse,
			Action: func(parsed *cli.Context) error { return j.perform(c, parsed) },
		}
		if c.name == running {
			for _, f := range flagsOf(c.name) {
				if j.has(f.name) {
					parsed.Flags = append(parsed.Flags, f.forParser())
				}
			}
		}
		app.Commands = append(app.Commands, parsed)
	}
	return app
}

// isStrayNumber reports whether an argument is the rest of a list, and names no file.
func isStrayNumber(argument string) bool {
	_, notNumber := model.Parse(strings.Trim(argument, "[],"))
	_, absent := os.Stat(argument)
	return notNumber == nil && absent != nil
}

func (j *job) perform(c command, parsed *cli.Context) error {
	for i, argument := range parsed.Args().Slice() {
		if i >= c.mostFiles || isStrayNumber(argument) {
			const format = "%s has a stray argument, %s; write a list without spaces, as in 1,-0.9, or in quotes"
			return usagef(format, c.name, model.Quote(argument))
		}
	}
	if c.text == nil {
		return j.ask(parsed.Context, parsed)
	}
	text, err := c.text(parsed.Args().Slice())
	switch {
	case err != nil:
	case j.call != nil:
		j.call.reply.Text = j.call.dialect.renamed(text)
	default:
		_, err = fmt.Print(text)
	}
	return err
}

func isHelp(word string) bool { return word == "help" || word == "h" }

// dispatch takes the command line, without the program.
func (j *job) dispatch(ctx context.Context, arguments []string) error {
	if len(arguments) == 2 { // these are for programs, and not in the help
		switch arguments[0] {
		case "call":
			return j.serve(ctx, arguments[1])
		case "signatures":
			return os.WriteFile(arguments[1], []byte(pythonSignatures()), 0o666)
		case "reference":
			return os.WriteFile(arguments[1], []byte(referencePage()), 0o666)
		}
	}
	wantsAll := slices.Contains(arguments, everyFlag)
	if len(arguments) > 0 && isHelp(arguments[0]) {
		isNoTopic := func(word string) bool { return isHelp(word) || word == everyFlag }
		topics := slices.DeleteFunc(slices.Clone(arguments), isNoTopic)
		arguments = append(topics[:min(1, len(topics))], "--help")
	}
	if len(arguments) == 0 || strings.HasPrefix(arguments[0], "-") {
		return j.app("").RunContext(ctx, append([]string{"eea"}, arguments...))
	}
	name, known := arguments[0], commandNames()
	at := slices.Index(known, name)
	if at < 0 {
		return usagef("%s is not a command; the commands are %s", model.Quote(name), joined(known))
	}
	var err error
	if j.typed, err = splitWords(name, arguments[1:]); err != nil {
		return err
	}
	if len(j.typed) == 1 && isHelp(j.typed[0].flag) {
		_, err = fmt.Print(commands()[at].help(wantsAll))
		return err
	}
	return j.app(name).RunContext(ctx, append([]string{"eea", name}, flagsFirst(j.typed)...))
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}
