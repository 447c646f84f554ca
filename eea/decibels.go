package eea

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"eea/eea/export"
	"eea/eea/report"
)

// inDecibels returns 10 log10 of a mean square. It reads the exponent apart from the digits, since
// a result to many digits can lie outside floating point.
func inDecibels(power report.Value) report.Value {
	if math.IsNaN(power.Float()) {
		return power // missing, for the same reason
	}
	digits, exponent, _ := strings.Cut(power.Whole(), "e")
	mantissa, _ := strconv.ParseFloat(digits, 64)
	decades, _ := strconv.Atoi(exponent) // 0 if there is none
	if mantissa <= 0 {
		return report.Missing("undefined")
	}
	return hundredths(10 * (math.Log10(mantissa) + float64(decades)))
}

// addSteadyDecibels adds mse_db, emse_db and msd_db to a table of steady states. In text each stands
// beside its figure. Elsewhere they come last, so that the other columns keep their places.
func (q *inquiry) addSteadyDecibels(answer *report.Answer) {
	var rows [][]report.Value
	_ = answer.Table.Rows(func(row ...report.Value) error { // held rows cannot fail
		rows = append(rows, row)
		return nil
	})
	table := &steadyTable{Table: report.NewTable(len(rows))}
	for j, column := range answer.Table.Columns {
		table.Add(column.Key, func(i int) report.Value { return rows[i][j] })
		add := func() {
			table.Add(column.Key+"_db", func(i int) report.Value { return inDecibels(rows[i][j]) })
		}
		switch {
		case !slices.Contains([]string{"mse", "emse", "msd"}, column.Key):
		case q.Format == export.Text:
			add()
		default:
			table.late = append(table.late, add)
		}
	}
	answer.Table = table.finish()
}

// withFinalDecibels has the answer of some work on a curve end with its last MSE, and with each of its
// final figures in dB.
func withFinalDecibels(w work) work {
	return func(ctx context.Context) (*report.Answer, error) {
		answer, err := w(ctx)
		if err != nil {
			return nil, err
		}
		rows, at := answer.Table.Rows, slices.Index(answer.Table.Columns, report.Column{Key: "mse"})
		answer.Table.Rows = func(emit func(...report.Value) error) error {
			var mse report.Value
			err := rows(func(row ...report.Value) error {
				mse = row[at]
				return emit(row...)
			})
			if err == nil {
				answer.Add("final_mse", "final MSE", mse, "at the last update")
				addFinalDecibels(answer)
			}
			return err
		}
		return answer, nil
	}
}

func addFinalDecibels(answer *report.Answer) {
	for i, fact := range answer.Facts {
		if !strings.HasPrefix(fact.Key, "final_ms") || strings.HasSuffix(fact.Key, "_stderr") {
			continue
		}
		level := inDecibels(fact.Value)
		answer.Add(fact.Key+"_db", "", level, "")
		if !math.IsNaN(level.Float()) {
			answer.Facts[i].Remark = level.String() + " dB" + when(fact.Remark != "", ", ") + fact.Remark
		}
	}
}
