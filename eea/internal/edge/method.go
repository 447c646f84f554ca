package edge

import (
	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/report"
)

// A Method is the edge's row in the table of methods.
type Method struct{ method.Subject }

// Check refuses only a recursion of the user's, which has no filter to play.
func (m Method) Check(method.Need) (states float64, _ error) {
	if m.Model == nil && m.File == nil {
		return 0, model.Invalid("Method", "edge plays the filter of a model, and not a recursion")
	}
	return 0, nil
}

// Basis is always that of an estimate.
func (Method) Basis() report.Basis { return report.Basis{Method: "edge", Standing: report.Estimate} }
