package main

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/model"
	"eea/solver/machine"
)

// methodFlags choose how a model is analysed.
func methodFlags() []cli.Flag {
	return []cli.Flag{
		toggle(methodGroup, "ia", "assume that the weights are independent of the input, as textbooks do"),
		option(methodGroup, "order", "keep their dependence up to degree `p`, for filters too long to be exact; 0 is --ia, and auto raises p until the result settles"),
		maxMemoryFlag(),
	}
}

func maxMemoryFlag() cli.Flag {
	return option(methodGroup, "max-memory", "refuse work that needs more than this `size`, such as 8GiB (default 3/4 of the machine's)")
}

// mostOrder is beyond the degree of any model that can be closed.
const mostOrder = 1000

// options returns the method that the flags ask for. --order auto starts at order 0.
func (j *job) options() eea.Options {
	o := eea.Options{IA: j.on("ia"), MaxMemory: j.bytes("max-memory"), Progress: j.progress.report}
	j.exclude("ia", "order")
	if j.autoOrder() {
		o.IA = true
	} else if j.has("order") {
		o.Order = j.count("order", 0, 0, mostOrder)
		o.IA = o.Order == 0
	}
	o.MaxMemory = machine.Memory(o.MaxMemory)
	debug.SetMemoryLimit(max(o.MaxMemory, 64<<20) + ballast)
	return o
}

// analysis returns the model and its analysis, which is nil after a fault.
func (j *job) analysis() (model.Model, *eea.Analysis) {
	m, o := j.model(), j.options()
	if j.err != nil {
		return m, nil
	}
	a, err := eea.New(m, o)
	j.fail(err)
	j.analysed = a
	return m, a
}

// withWaysOn adds to a refusal for size the command to run instead.
func (j *job) withWaysOn(err error) error {
	if !errors.Is(err, eea.ErrTooLarge) {
		return err
	}
	line := j.commandLine("order", "method", "ia")
	switch {
	case j.on("ia") || j.text("order") == "0":
		return fmt.Errorf("%w;\n  eea simulate runs the filter itself at any size", err)
	case j.cli.Command.Name == "stability" && !j.has("order") && !j.has("moment") && !j.has("digits"):
		return fmt.Errorf("%w;\n  for an estimate, run: %s --method particles", err, line)
	case j.text("order") == "2" || j.text("order") == "1" || j.has("moment") || j.has("spread") || !j.orderFits(2):
		return fmt.Errorf("%w;\n  for an approximation, run: %s --ia", err, line)
	}
	return fmt.Errorf("%w;\n  for an approximation, run: %s --order 2 (or --ia, which is quicker and rougher)", err, line)
}

func (j *job) orderFits(order int) bool {
	if j.analysed == nil {
		return false
	}
	_, err := j.analysed.AtOrder(order).States()
	return err == nil
}
