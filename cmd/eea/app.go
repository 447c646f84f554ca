package main

import (
	"context"
	"runtime/debug"
	"slices"
	"strings"

	"eea/eea"
	"eea/eea/model"

	"github.com/urfave/cli/v2"
)

// A command is one job that eea does.
type command struct {
	name        string
	summary     string   // one line
	description string   // paragraphs for its help
	examples    []string // whole command lines, which the tests run
	files       string   // how its arguments are written, such as "INPUT [DESIRED]"
	mostFiles   int
	flags       []cli.Flag
	run         func(*job) error
}

// A job is one run of a command. Its methods that read flags keep the first fault in
// err, and return zero values after it, so that a command checks once.
type job struct {
	ctx       context.Context
	arguments []string // the command line, without the program
	cli       *cli.Context
	given     []string // the flags that are set
	err       error
	fitted    bool          // the model is one that fit made
	analysed  *eea.Analysis // if there is one, for the advice that follows a refusal
	files     files
	progress  progress
}

// version is set by the release script. Otherwise it comes from the build.
var version string

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

const (
	programSummary     = "predict exactly how an LMS adaptive filter behaves"
	programDescription = "Exact expectation analysis drops the textbook assumption that the weights are independent of\n" +
		"the input, under which the bound on the step size can be twice too high."
)

func (j *job) app() *cli.App {
	app := &cli.App{
		Name:           "eea",
		Usage:          programSummary,
		Version:        versionText(),
		Description:    programDescription + "\n\nExamples:\n  eea stability --N 3 --M 2 --L 3\n  eea help stability",
		OnUsageError:   j.flagError,
		ExitErrHandler: func(*cli.Context, error) {}, // run reports errors
	}
	for _, c := range commands() {
		app.Commands = append(app.Commands, &cli.Command{
			Name: c.name, Usage: c.summary, ArgsUsage: c.files, Flags: c.flags,
			Description:     c.description + "\n\nExamples:\n  " + strings.Join(c.examples, "\n  "),
			HideHelpCommand: true,
			OnUsageError:    j.flagError,
			Action: func(context *cli.Context) error {
				if j.cli, j.given = context, context.LocalFlagNames(); context.NArg() > c.mostFiles {
					return usagef("%s has a stray argument, %s; write a list without spaces, as in 1,-0.9, or in quotes", c.name, model.Quote(context.Args().Get(c.mostFiles)))
				}
				return j.withWaysOn(c.run(j))
			},
		})
	}
	return app
}

func (j *job) dispatch() error {
	app, arguments := j.app(), j.arguments
	if len(arguments) > 0 && isHelp(arguments[0]) {
		topics := slices.DeleteFunc(slices.Clone(arguments), isHelp)
		arguments = append(topics[:min(1, len(topics))], "--help")
	}
	if len(arguments) > 0 && !strings.HasPrefix(arguments[0], "-") {
		c := app.Command(arguments[0])
		if c == nil {
			var names []string
			for _, c := range app.Commands {
				names = append(names, c.Name)
			}
			return usagef("%s is not a command; the commands are %s", model.Quote(arguments[0]), strings.Join(names, ", "))
		}
		ordered, err := flagsFirst(c, arguments[1:])
		if err != nil {
			return err
		}
		arguments = append([]string{c.Name}, ordered...)
	}
	return app.RunContext(j.ctx, append([]string{app.Name}, arguments...))
}

func isHelp(word string) bool { return word == "help" || word == "h" }

func (j *job) flagError(_ *cli.Context, err error, _ bool) error {
	return usagef("%v; see eea help", err)
}

// flagsFirst moves file names after the flags, since the parser stops at the first of
// them, and names any flag that the command does not have.
func flagsFirst(c *cli.Command, arguments []string) ([]string, error) {
	var flags, files []string
	given := make([]int, len(c.Flags))
	for i := 0; i < len(arguments); i++ {
		argument := arguments[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(argument, "-"), "=")
		at := slices.IndexFunc(c.Flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) })
		if at >= 0 && strings.HasPrefix(argument, "-") {
			given[at]++
		}
		switch {
		case argument == "--":
			files, i = append(files, arguments[i+1:]...), len(arguments)
		case !strings.HasPrefix(argument, "-") || name == "" || strings.ContainsAny(name[:1], ".0123456789"):
			files = append(files, argument)
		case name == "help" || name == "h":
			return []string{"--help"}, nil
		case at < 0:
			return nil, unknownFlag(c, name)
		case given[at] > 1:
			return nil, usagef("--%s is given twice; give it once", c.Flags[at].Names()[0])
		case hasValue || !c.Flags[at].(cli.DocGenerationFlag).TakesValue():
			flags = append(flags, argument)
		case i+1 == len(arguments) || strings.HasPrefix(arguments[i+1], "--"):
			return nil, usagef("%s needs a value", argument)
		default:
			flags, i = append(flags, argument, arguments[i+1]), i+1
		}
	}
	return slices.Concat(flags, []string{"--"}, files), nil
}

func unknownFlag(c *cli.Command, name string) error {
	var owners []string
	for _, other := range commands() {
		if slices.ContainsFunc(other.flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) }) {
			owners = append(owners, other.name)
		}
	}
	if owners != nil {
		return usagef("--%s does nothing for %s; it is a flag of %s", name, c.Name, strings.Join(owners, ", "))
	}
	guess := cli.SuggestFlag(c.Flags, name, true)
	if !strings.HasPrefix(strings.TrimLeft(guess, "-"), name[:min(2, len(name))]) { // the nearest is not near
		guess = ""
	}
	for _, f := range c.Flags {
		if known := f.Names()[0]; strings.EqualFold(known, name) || known == "beta" && name == "mu" {
			guess = "--" + known
		}
	}
	if guess != "" {
		return usagef("%s is not a flag of %s; did you mean %s? See eea help %s", model.Quote("--"+name), c.Name, guess, c.Name)
	}
	return usagef("%s is not a flag of %s; see eea help %s", model.Quote("--"+name), c.Name, c.Name)
}
