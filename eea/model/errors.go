package model

import "fmt"

// An InvalidError says that a setting cannot be used.
//
// Here, and in every message and note of the library, a field's name stands in backquotes, as in
// `InputVar` or, with a value, `Guard: on`. A front end writes those as its users would.
type InvalidError struct {
	Setting string // the name of the field, or empty if no one field is at fault
	Reason  string
	Missing bool // the setting is required, and Reason says what it is
}

func (e *InvalidError) Error() string {
	switch {
	case e.Setting == "":
		return e.Reason
	case e.Missing:
		return fmt.Sprintf("`%s`, %s, is required", e.Setting, e.Reason)
	}
	return fmt.Sprintf("`%s`: %s", e.Setting, e.Reason)
}

// Invalid returns an *InvalidError.
func Invalid(setting, format string, arguments ...any) error {
	return &InvalidError{Setting: setting, Reason: fmt.Sprintf(format, arguments...)}
}
