package eea

import (
	"math"

	"eea/eea/report"
)

// A decayRow is a rate in any precision.
type decayRow struct{ beta, rho, timeConstant report.Value }

func decayRows(decays []Decay) (rows []decayRow) {
	for _, d := range decays {
		timeConstant := report.Float(d.TimeConstant(), d.Digits)
		if d.Beta == 0 {
			timeConstant = report.Missing("none")
		} else if d.LogRho >= 0 {
			timeConstant = report.Missing("unstable")
		}
		// log rho has a fixed number of digits, so a rho near 1 has more. None is finer than 1e-14.
		near := float64(d.Digits) + max(0, -math.Log10(math.Abs(d.LogRho)))
		finest := max(1, 14+min(0, d.LogRho/math.Ln10))
		rho := report.Decimal(report.Float(d.Rho(), int(min(near, finest))).Whole())
		if math.IsInf(d.Rho(), 0) {
			rho = report.Missing("unstable")
		}
		rows = append(rows, decayRow{whole(d.Beta), rho, timeConstant})
	}
	return rows
}

// addDecays gives one step size as facts, and several as a table.
func (r *Request) addDecays(answer *report.Answer, rows []decayRow, suffix string) {
	seconds := func(i int) report.Value {
		if samples := rows[i].timeConstant.Float(); !math.IsNaN(samples) {
			return report.Float(samples/float64(r.Rate), secondsDigits)
		}
		return rows[i].timeConstant
	}
	secondsKey := "time_constant" + suffix + "_seconds"
	if len(rows) > 1 {
		answer.Table = report.NewTable(len(rows))
		answer.Table.Add("beta", func(i int) report.Value { return rows[i].beta })
		answer.Table.Add("rho"+suffix, func(i int) report.Value { return rows[i].rho })
		answer.Table.Add("time_constant"+suffix, func(i int) report.Value { return rows[i].timeConstant })
		if r.Rate > 0 {
			answer.Table.Add(secondsKey, seconds)
		}
	} else if len(rows) == 1 {
		row := rows[0]
		answer.Add("beta", "beta", row.beta, "")
		answer.Add("rho"+suffix, "rho"+suffix, row.rho, "the slowest mode is multiplied by this at each step")
		decays := !math.IsNaN(row.timeConstant.Float())
		meaning := when(decays, "steps, in which the slowest mode falls by a factor of e")
		answer.Add("time_constant"+suffix, "time constant"+when(suffix != "", " (IA)"), row.timeConstant, meaning)
		if r.Rate > 0 {
			answer.Add(secondsKey, "in seconds", seconds(0), "")
		}
	}
}
