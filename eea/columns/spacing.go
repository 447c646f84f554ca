package columns

import "fmt"

// A gap is a run of blank lines.
type gap struct{ first, lines int }

// spacing checks the gaps in a file of one column. There an empty cell is saved as a blank
// line, and to skip it would shift every later value. So all rows must be equally far apart.
type spacing struct {
	rows  int
	usual gap // between the first two rows
}

func (s *spacing) check(row line) error {
	s.rows++
	if s.rows <= 2 {
		s.usual = row.gap
	}
	if row.gap.lines == s.usual.lines {
		return nil
	}
	// The fault is in the longer gap, past the blank lines that the shorter has too.
	blank := row.gap.first + s.usual.lines
	switch {
	case row.gap.lines > s.usual.lines:
	case s.rows == 3:
		blank = s.usual.first + row.gap.lines
	default:
		return row.errorf("lacks the blank lines of the rows above, " +
			"so those may be missing values: fill them, or delete them")
	}
	return fmt.Errorf("line %d: is blank, and may be a missing value: fill it, or delete it", blank)
}
