package eea

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

// Steps are a step size for each update.
type Steps struct {
	floats []float64
	texts  []string // every digit of each, if they came from a text
}

// StepsOf returns the given step sizes.
func StepsOf(steps ...float64) *Steps { return &Steps{floats: steps} }

// LoadSteps reads a curve that eea wrote, in any format, or a list that a name such as
// "steps.mat:mu" stands for. The path "-" stands for stdin.
func LoadSteps(name string, stdin io.Reader) (*Steps, error) {
	list := recording.List{Name: name, Most: MostIterations, Stdin: stdin}
	list.ReadText = func(text io.Reader) ([]string, error) { return report.ReadSteps(text, MostIterations) }
	values, texts, err := list.Read()
	if err != nil {
		return nil, err
	}
	steps := &Steps{values, texts}
	if err := steps.settle(); err != nil {
		return nil, &recording.Error{Path: recording.PathOf(name), Err: err}
	}
	return steps, nil
}

// settle parses the texts, if there are any, and checks every step size.
func (s *Steps) settle() error {
	s.floats = slices.Grow(s.floats, len(s.texts))
	for k, text := range s.texts {
		beta, err := parseStep(text)
		if err != nil {
			return fmt.Errorf("beta(%d): %w", k, err)
		}
		s.floats = append(s.floats, beta)
	}
	if len(s.floats) == 0 {
		return errors.New("holds no step sizes")
	}
	if k := slices.IndexFunc(s.floats, func(beta float64) bool { return beta < 0 }); k >= 0 {
		return fmt.Errorf("beta(%d) is negative: %g", k, s.floats[k])
	}
	return nil
}

func parseStep(text string) (float64, error) {
	beta, err := strconv.ParseFloat(text, 64) // far quicker than a rational
	if err == nil && math.Abs(beta) <= math.MaxFloat64 {
		return beta, nil
	}
	number, err := model.Parse(text)
	return number.Float(), err
}

// numbers returns the step sizes exactly.
func (s *Steps) numbers() (numbers []model.Number, err error) {
	if s.texts == nil {
		return model.Numbers(s.floats...), nil
	}
	numbers = make([]model.Number, len(s.texts))
	for k, text := range s.texts {
		if numbers[k], err = model.Parse(text); err != nil {
			return nil, model.Invalid("Steps", "beta(%d): %v", k, err)
		}
	}
	return numbers, nil
}
