package evaluate

// A Cell names a quantity, such as a sample at some lag, whichever row holds it now.
type Cell int32

// One is the cell that holds 1 in every lane. It stands in for a factor that a product lacks.
const One Cell = 0

// A Line is a delay line: the cells of one quantity at lags 0, 1, ... Its rows form a ring, so
// that what is at lag l before a shift is at lag l + 1 after it.
type Line struct {
	first  Cell
	length int
}

// At returns the cell at a lag, which must be within the line.
func (l Line) At(lag int) Cell { return l.first + Cell(lag) }

// A Layout hands out cells. Its zero value holds only One.
type Layout struct {
	last  Cell
	lines []Line
	// carried lists the cells whose values pass from one step to the next. With them, a copy of
	// a run made between two steps goes on as the run would.
	carried []Cell
}

// Cells returns the number of cells, which is the number of values that each run needs.
func (l *Layout) Cells() int { return int(l.last) + 1 }

// Scratch returns a new cell that each step writes before it reads it.
func (l *Layout) Scratch() Cell {
	l.last++
	return l.last
}

// Carried returns a new cell whose value lasts from one step to the next.
func (l *Layout) Carried() Cell {
	c := l.Scratch()
	l.carried = append(l.carried, c)
	return c
}

// Line returns a new line that reaches back to the given lag. Each step must shift it and then
// write lag 0.
func (l *Layout) Line(oldest int) Line {
	line := Line{first: l.last + 1, length: oldest + 1}
	for range oldest {
		l.Carried()
	}
	l.Scratch() // the next shift drops the oldest value
	l.lines = append(l.lines, line)
	return line
}
