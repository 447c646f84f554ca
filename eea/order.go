package eea

import (
	"errors"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"eea/eea/report"
)

// autoMemory keeps AutoOrder to work of about a minute, unless MaxMemory says more.
const autoMemory = 2 << 30

// A settling is the outcome of raising the order.
type settling struct {
	auto      bool
	analysis  *Analysis // at the last order that fitted in memory
	stride    int       // between the orders
	tolerance float64
	change    float64 // the largest relative change from the order before; +Inf if there was none
	met       bool    // the last changes were within the tolerance
}

// settle calls evaluate with the inquiry's analysis. Under AutoOrder it evaluates some figures at
// rising orders until the changes over the last three have been within the tolerance, or the next order
// does not fit. It skips the odd orders where they equal those below. The last call that succeeds is for
// the order returned.
func (q *inquiry) settle(evaluate func(*Analysis) ([]float64, error)) (settling, error) {
	a := q.analysis
	if !q.AutoOrder {
		_, err := evaluate(a)
		return settling{analysis: a}, err
	}
	if q.MaxMemory == 0 {
		a = a.within(autoMemory)
	}
	s := settling{auto: true, stride: 2, tolerance: q.tolerance(), change: math.Inf(1)}
	if r, err := a.subject.Recursion(); err == nil && r.HasOddOrders() {
		s.stride = 1
	}
	const quietOrders = 3
	var last []float64
	for order, quiet := 0, 0; !s.met; order += s.stride {
		next := a.AtOrder(order).by(q.Method)
		figures, err := evaluate(next)
		switch {
		case order > 0 && errors.Is(err, ErrTooLarge):
			return s, nil
		case errors.Is(err, ErrOrderTooLow):
			s.change, quiet = math.Inf(1), 0
			continue
		case err != nil:
			return s, err
		case order > 0:
			s.change = largestChange(last, figures)
			quiet += s.stride
			if !(s.change < s.tolerance) {
				quiet = 0
			}
			s.met = quiet >= quietOrders
		}
		s.analysis, last = next, figures
	}
	return s, nil
}

func largestChange(before, after []float64) (largest float64) {
	for i, x := range after {
		switch y := before[i]; {
		case x == y:
		case math.IsInf(x, 0) || math.IsInf(y, 0):
			return math.Inf(1)
		default:
			largest = max(largest, math.Abs(x-y)/max(math.Abs(x), math.Abs(y)))
		}
	}
	return largest
}

// addTo says which order was chosen, if any was.
func (s settling) addTo(answer *report.Answer) {
	if !s.auto {
		return
	}
	order := s.analysis.options.Order
	answer.Add("order", "order", report.Int(order), "chosen by `Order: auto`")
	since := fmt.Sprint("relative, from order ", order-s.stride)
	answer.Add("order_change", when(order > 0, "last change"), report.Float(s.change, 2), since)
	answer.Add("settled", "", report.Bool(s.met), "")
	if !s.met {
		memory := humanize.IBytes(uint64(s.analysis.subject.MaxMemory))
		answer.Note("order_unsettled", "The result did not settle to within %g: order %d does not fit in %s. "+
			"A larger `MaxMemory` may let it go on.", s.tolerance, order+s.stride, memory)
	}
}
