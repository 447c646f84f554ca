package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/report"
)

func toleranceFlag() cli.Flag {
	return option(methodGroup, "tolerance", "the relative `accuracy` that --order auto or particles aim for (default 0.01)")
}

func (j *job) tolerance() float64 {
	tolerance := j.positive("tolerance", 0.01)
	if tolerance >= 1 {
		j.invalid("tolerance", "is a share, such as 0.01 for 1%%, not %g", tolerance)
	}
	return tolerance
}

func (j *job) autoOrder() bool { return j.text("order") == "auto" }

// autoMemory keeps --order auto to work of about a minute, unless --max-memory says more.
const autoMemory = 2 << 30

// settle calls evaluate with the analysis, or under --order auto with each order in turn. It
// returns the last analysis evaluated, and what adds the outcome to a report.
func (j *job) settle(a *eea.Analysis, evaluate func(*eea.Analysis) ([]float64, error)) (*eea.Analysis, func(*report.Report), error) {
	if !j.autoOrder() {
		_, err := evaluate(a)
		return a, func(*report.Report) {}, err
	}
	if !j.has("max-memory") {
		a = a.Within(autoMemory)
	}
	s, err := a.Settle(j.tolerance(), evaluate)
	return s.Analysis, func(r *report.Report) {
		order := s.Analysis.Options().Order
		r.Add("order", "order", report.Int(order), "chosen by --order auto")
		r.Add("order_change", when(order > 0, "last change"), report.Float(s.Change, 2), fmt.Sprint("relative, from order ", order-2))
		r.Add("settled", "", report.Bool(s.Met), "")
		if !s.Met {
			r.Note(fmt.Sprintf("The result did not settle to within %g: order %d does not fit in %s. A larger --max-memory may let it go on.",
				j.tolerance(), order+2, humanize.IBytes(uint64(a.Options().MaxMemory))))
		}
	}, err
}
