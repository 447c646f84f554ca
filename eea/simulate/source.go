package simulate

import (
	"context"

	"eea/eea/internal/random"
	"eea/eea/model"
)

// A Source draws the signals of a valid model as plain streams, for a filter that runs elsewhere.
type Source struct {
	// Algorithm is the model's, told the true values of whatever it would have to measure.
	Algorithm model.Algorithm

	sources *sources
	seed    uint64
}

// NewSource returns the source of a model's input and desired signal.
func NewSource(m model.Model, seed uint64) (*Source, error) {
	s, err := newSources(m, Options{}, make([]float64, m.N), 1)
	if err != nil {
		return nil, err
	}
	s.wiener = nil // the least error is not wanted
	optimum, err := m.Optimum()
	if err != nil { // tones fix no w*, and then the filter measures its size
		optimum = nil
	}
	energy := 0.0
	for _, tap := range model.Floats(optimum) {
		energy += tap * tap
	}
	subject := &modelSubject{sources: s, model: m}
	return &Source{subject.informed(m.Algorithm, energy), s, seed}, nil
}

// Play passes visit blocks of one run's signals, which are stationary from the start, until it
// returns an error. The same run has the same signals.
func (s *Source) Play(ctx context.Context, run int, visit func(x, desired []float64) error) error {
	const rows = 4096
	drawn := s.sources.newSignals(rows)
	err := drawn.restart(ctx, random.New(s.seed, uint64(run)), 0, func([]float64) {})
	for err == nil {
		drawn.draw(rows)
		err = visit(drawn.x, drawn.desired)
	}
	return err
}
