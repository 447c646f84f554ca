package evaluate

import "slices"

// A Block holds a row for each cell of a layout. Many runs are split among several blocks, so
// that the rows of one stay in the cache while a program works on them.
type Block struct {
	values []float64 // row after row
	rowOf  []int32   // of each cell; the blocks of a store share it
	lanes  int
}

// Row returns the values of a cell. They keep their place, but once the cell's line is shifted
// they belong to the next lag.
func (b *Block) Row(c Cell) []float64 {
	return b.values[int(b.rowOf[c])*b.lanes:][:b.lanes]
}

// Fill gives a cell the same value in every lane.
func (b *Block) Fill(c Cell, x float64) {
	row := b.Row(c)
	for lane := range row {
		row[lane] = x
	}
}

// A Store holds the values of a layout's cells for a number of runs. Run r is lane r % lanes of
// block r / lanes. It is not safe for concurrent use.
type Store struct {
	Blocks []*Block

	layout Layout
	rowOf  []int32
	lanes  int
}

// NewStore returns blocks of so many lanes each, in which every cell but One holds 0. Programs
// run fastest on a multiple of 32 lanes, and use vector instructions on any multiple of 16.
func (l *Layout) NewStore(blocks, lanes int) *Store {
	s := &Store{layout: *l, rowOf: make([]int32, l.Cells()), lanes: lanes}
	for c := range s.rowOf {
		s.rowOf[c] = int32(c)
	}
	size := l.Cells() * lanes
	for values := range slices.Chunk(make([]float64, blocks*size), size) {
		b := &Block{values: values, rowOf: s.rowOf, lanes: lanes}
		b.Fill(One, 1)
		s.Blocks = append(s.Blocks, b)
	}
	return s
}

// Shift moves some lines on by one step, in every block. The row that was oldest becomes lag 0,
// for the caller to overwrite. It moves one index for each lag, however many runs there are.
func (s *Store) Shift(lines []Line) {
	for _, line := range lines {
		rows := s.rowOf[line.first:][:line.length]
		if len(rows) == 2 { // a state, of which there are too many for a call of copy each
			rows[0], rows[1] = rows[1], rows[0]
			continue
		}
		oldest := rows[len(rows)-1]
		copy(rows[1:], rows)
		rows[0] = oldest
	}
}

// ShiftAll shifts every line of the layout.
func (s *Store) ShiftAll() { s.Shift(s.layout.lines) }

// valuesOf returns a slice whose element row*lanes is a run's value in that row.
func (s *Store) valuesOf(run int) []float64 { return s.Blocks[run/s.lanes].values[run%s.lanes:] }

// offsetOf returns the place of a cell in the result of valuesOf.
func (s *Store) offsetOf(c Cell) int { return int(s.rowOf[c]) * s.lanes }

// CopyRuns makes each run to[i] a copy of the run from[i]. Like Save and Restore, it is for use
// after one step and before the shift that begins the next.
func (s *Store) CopyRuns(to, from []int) {
	offsets := make([]int, len(s.layout.carried))
	for i, c := range s.layout.carried {
		offsets[i] = s.offsetOf(c)
	}
	for i, run := range from {
		source, target := s.valuesOf(run), s.valuesOf(to[i])
		for _, offset := range offsets {
			target[offset] = source[offset]
		}
	}
}

// A Snapshot is a copy of one run: the value of each cell that is carried from step to step.
type Snapshot []float64

// Save returns a copy of a run.
func (s *Store) Save(run int) Snapshot {
	values := s.valuesOf(run)
	saved := make(Snapshot, len(s.layout.carried))
	for i, c := range s.layout.carried {
		saved[i] = values[s.offsetOf(c)]
	}
	return saved
}

// Restore replaces a run by one that was saved from any store of the same layout.
func (s *Store) Restore(run int, saved Snapshot) {
	values := s.valuesOf(run)
	for i, c := range s.layout.carried {
		values[s.offsetOf(c)] = saved[i]
	}
}
