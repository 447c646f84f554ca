package eea

import (
	"cmp"
	"fmt"
	"slices"

	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

// rate returns the sample rate of a request or of its recordings, or 0 if none is known.
func (r *Request) rate() (int, error) {
	signals := slices.Clone(r.Recordings)
	for _, played := range []*recording.Signal{r.Signal, r.NoiseSignal} {
		if played != nil {
			signals = append(signals, *played)
		}
	}
	stated, err := recording.CommonRate(signals...)
	if err == nil && stated != 0 && r.Rate != 0 && r.Rate != stated {
		err = model.Invalid("Rate", "is %d, but the recording says %d Hz, and eea does not resample", r.Rate, stated)
	}
	return max(stated, r.Rate), err
}

func (r *Request) checkRate() error {
	if r.Rate < 0 {
		return model.Invalid("Rate", "cannot be negative")
	}
	_, err := r.rate()
	return cmp.Or(err, r.exclude("Rate", "Steady", "Divergence"))
}

// addSeconds gives a table of iterations a last column of their times, if the rate is known.
func (r *Request) addSeconds(answer *report.Answer) {
	t := answer.Table
	rate, _ := r.rate() // the plan has checked it
	if t == nil || rate == 0 {
		return
	}
	if at := slices.Index(t.Columns, report.Column{Key: "k"}); at >= 0 {
		seconds := func(row []report.Value) report.Value { return whole(row[at].Float() / float64(rate)) }
		answer.Table = t.With("seconds", seconds)
	}
}

// moment says when a sample was taken.
func (r recordings) moment(sample int64) string {
	if r.rate == 0 {
		return fmt.Sprint("sample ", sample)
	}
	return fmt.Sprintf("%.3f s (sample %d)", float64(sample)/float64(r.rate), sample)
}

// addTime adds a sample's number and, if the rate is known, its time in seconds.
func (r recordings) addTime(answer *report.Answer, key, label string, sample int64, remark string) {
	answer.Add("", label, report.Text(r.moment(sample)), remark)
	answer.Add(key, "", report.Int(int(sample)), "")
	if r.rate > 0 {
		answer.Add(key+"_seconds", "", report.Float(float64(sample)/float64(r.rate), measuredDigits), "")
	}
}
