package eea

import (
	"cmp"
	"reflect"
	"slices"

	"eea/eea/model"
)

// These checks refuse a field that would be ignored, or that contradicts another.

// given reports whether a field of the request is set, or one of its model was stated.
func (r *Request) given(field string) bool {
	if value := reflect.ValueOf(r).Elem().FieldByName(field); value.IsValid() {
		return !value.IsZero()
	}
	return slices.Contains(r.Stated, field)
}

// exclude refuses a field that is given with any of the others.
func (r *Request) exclude(field string, others ...string) error {
	if i := slices.IndexFunc(others, r.given); i >= 0 && r.given(field) {
		return model.Invalid(field, "cannot go with `%s`", others[i])
	}
	return nil
}

// onlyWith refuses any of some fields, unless they are used.
func (r *Request) onlyWith(used bool, condition string, fields ...string) error {
	if i := slices.IndexFunc(fields, r.given); i >= 0 && !used {
		return model.Invalid(fields[i], "does nothing without %s", condition)
	}
	return nil
}

// alone refuses a field that asks for an exact result, if it comes with any choice but those allowed.
func (r *Request) alone(field string, allowed ...string) error {
	if r.AutoOrder {
		return model.Invalid(field, "cannot go with `Order: auto`: give the order as a number")
	}
	choices := []string{
		"Beta", "Best", "Certify", "Compare", "Digits", "Method", "Moment", "Plot", "Seed", "Series",
		"Simulate", "Spread", "Symbolic", "Tolerance",
	}
	isAllowed := func(choice string) bool { return choice == field || slices.Contains(allowed, choice) }
	return cmp.Or(r.exclude(field, slices.DeleteFunc(choices, isAllowed)...), r.exclude("Compare", "IA"))
}

// checkChoice is for a steady state or a curve. Unless the options name a method, whether that is
// simulated depends on the size of the model, so a tolerance and a seed are always in place.
func (r *Request) checkChoice() error {
	if r.asked() == unnamed {
		return nil
	}
	return r.checkPrediction()
}

// checkPrediction is for what every computed prediction has in common.
func (r *Request) checkPrediction() error {
	return cmp.Or(
		r.exclude("Compare", "IA"),
		r.onlyWith(r.AutoOrder, "`Order: auto`", "Tolerance"),
		r.onlyWith(r.Simulate != 0, "`Simulate`", "Seed"),
	)
}

func missing(field, meaning string) error {
	return &model.InvalidError{Setting: field, Reason: meaning, Missing: true}
}

func (r *Request) requireBeta() error {
	if len(r.Beta) == 0 {
		return missing("Beta", "the step size")
	}
	return nil
}

func (r *Request) checkOneBeta() error {
	if len(r.Beta) > 1 {
		return model.Invalid("Beta", "takes one step size here, not %d", len(r.Beta))
	}
	return nil
}

const defaultIterations = 500

// length returns the iterations of a curve whose step sizes are Beta or Steps.
func (r *Request) length() (int, error) {
	if r.Steps == nil {
		return cmp.Or(r.Iterations, defaultIterations), r.requireBeta()
	}
	if most := len(r.Steps.floats); r.Iterations > most {
		return 0, model.Invalid("Iterations", "is %d, but `Steps` has only %d step sizes", r.Iterations, most)
	}
	return cmp.Or(r.Iterations, len(r.Steps.floats)), r.exclude("Steps", "Beta")
}
