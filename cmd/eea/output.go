package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"eea/eea/report"
)

// outputFlags are for a command with the three formats of a report, and some others.
func outputFlags(others ...string) []cli.Flag {
	return []cli.Flag{
		option(outputGroup, "format", "the `format`: "+strings.Join(slices.Concat([]string{"text (default)", "csv", "json"}, others), ", ")),
		&cli.StringFlag{Category: outputGroup, Name: "output", Aliases: []string{"o"}, Usage: "write to a `file`, in the format of its extension"},
	}
}

func plotFlag() cli.Flag {
	return option(outputGroup, "plot", "also draw the result into an .svg, .png or .pdf `file`")
}

// An output is where a result goes.
type output struct {
	io.Writer
	format   string
	path     string // empty for standard output
	terminal bool

	plot       io.Writer // nil without --plot
	plotFormat string
}

func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

func formatOf(path string) string {
	switch format := extension(path); format {
	case "txt":
		return "text"
	case "tex":
		return "latex"
	case "py":
		return "sympy"
	case "m":
		return "matlab"
	case "h":
		return "c"
	default:
		return format
	}
}

// output opens the files of -o and --plot, so that a bad name fails before any long
// work. The formats are text, csv, json and the given others.
func (j *job) output(others ...string) *output {
	formats := append([]string{"text", "csv", "json"}, others...)
	o := &output{Writer: j.files.standardOutput(), format: j.choice("format", formats...), path: j.text("output")}
	if o.path == "-" {
		o.path = ""
	}
	switch implied := formatOf(o.path); {
	case !slices.Contains(formats, implied):
		if implied != "" && !j.has("format") {
			j.invalid("output", "the extension of %s is none of the formats %s; change it, or add --format", o.path, strings.Join(formats, ", "))
		}
	case j.has("format") && o.format != implied && implied != "text":
		j.invalid("format", "is %s, but the name %s says %s", o.format, o.path, implied)
	case !j.has("format"):
		o.format = implied
	}
	if o.plotFormat = extension(j.text("plot")); j.has("plot") {
		if !slices.Contains([]string{"svg", "png", "pdf"}, o.plotFormat) {
			j.invalid("plot", "the file's name must end in .svg, .png or .pdf")
		}
		o.plot = j.create("plot", j.text("plot"))
	}
	if o.path != "" {
		o.Writer = j.create("output", o.path)
	} else {
		o.terminal = term.IsTerminal(int(os.Stdout.Fd()))
	}
	return o
}

// create returns a file that takes its name when the job finishes, or nil after a fault.
func (j *job) create(flag, path string) io.Writer {
	if j.err != nil {
		return nil
	}
	file, err := j.files.create(flag, path)
	if err != nil {
		j.fail(err)
		return nil
	}
	return j.files.sink(file)
}

// finish puts the job's files in place, unless writing them gave an error.
func (j *job) finish(err error) error {
	if err == nil {
		err = j.ctx.Err()
	}
	if err == nil {
		err = j.files.commit()
	}
	return err
}

// barred clears the progress bar from a terminal before it writes there.
type barred struct {
	io.Writer
	progress *progress
}

func (b barred) Write(p []byte) (int, error) {
	b.progress.stop()
	return b.Writer.Write(p)
}

// write writes a report and its figure, and finishes the job.
func (j *job) write(o *output, r *report.Report) error {
	return j.writeWith(o, r, func(w io.Writer) error {
		switch o.format {
		case "csv":
			return r.WriteCSV(w)
		case "json":
			return r.WriteJSON(w)
		}
		return r.WriteText(w, o.terminal)
	})
}

// writeWith is write in a format of the caller's.
func (j *job) writeWith(o *output, r *report.Report, write func(io.Writer) error) error {
	var data report.Data
	if o.plot != nil && r.Table != nil {
		data = r.Table.Record()
	}
	w := o.Writer
	if o.terminal {
		w = barred{w, &j.progress}
	}
	err := write(w)
	if err == nil && o.plot != nil {
		err = r.Figure(data).Write(o.plot, o.plotFormat)
	}
	if err := j.finish(err); err != nil {
		return err
	}
	j.progress.stop()
	// A bare table cannot say how it was made, or carry a caveat.
	if o.path != "" {
		fmt.Fprintf(os.Stderr, "wrote %s (%s)\n", o.path, r.Standing)
	}
	if o.format != "text" && o.format != "json" {
		r.WriteSummary(os.Stderr, o.path != "")
	}
	return nil
}
