package simulate

import (
	"context"
	"math"

	"eea/eea/filter"
	"eea/eea/internal/random"
	"eea/eea/model"
)

// A Source draws the signals of a valid model as plain streams, for a filter that runs elsewhere.
type Source struct {
	sources *sources
	seed    uint64
	isWhole bool // it gives u and v too
}

// NewSource returns the source of a model's input and desired signal.
func NewSource(m model.Model, seed uint64) (*Source, error) {
	s, err := newSources(m, Options{}, make([]float64, m.N), 1)
	if err != nil {
		return nil, err
	}
	s.wiener = nil // the least error is not wanted
	if m.Algorithm.IsFile() {
		s.uScale = math.Sqrt(m.InputVar.Float())
	}
	return &Source{s, seed, m.Algorithm.IsFile()}, nil
}

// Informed returns the algorithm of a model as a simulation runs it: told the true values of
// whatever it would have to measure.
func Informed(m model.Model) (model.Algorithm, error) {
	if !m.Algorithm.HasBins() {
		return m.Algorithm, nil
	}
	s, err := New(m, Options{Trials: 2})
	if err != nil {
		return m.Algorithm, err
	}
	return s.subject.(*modelSubject).design.Algorithm(), nil
}

// Play passes visit blocks of one run's signals, which are stationary from the start, until it
// returns an error. The same run has the same signals.
func (s *Source) Play(ctx context.Context, run int, visit func(filter.Block) error) error {
	const rows = 4096
	drawn := s.sources.newSignals(rows)
	err := drawn.restart(ctx, random.New(s.seed, uint64(run)), 0, func([]float64) {})
	block := filter.Block{X: drawn.x, Desired: drawn.desired}
	if s.isWhole {
		block.U, block.V = drawn.u, drawn.v
	}
	for err == nil {
		drawn.draw(rows)
		err = visit(block)
	}
	return err
}
