package eea

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"eea/eea/model"
	"eea/eea/report"
)

// Steps are a step size for each update.
type Steps struct {
	floats []float64
	texts  []string // every digit of each, if they came from a file
}

// StepsOf returns the given step sizes.
func StepsOf(steps ...float64) *Steps { return &Steps{floats: steps} }

// ReadSteps reads a curve that eea wrote, in any format, or a column of numbers.
func ReadSteps(file io.Reader) (*Steps, error) {
	texts, err := report.ReadSteps(file, MostIterations)
	if err != nil {
		return nil, err
	}
	if len(texts) == 0 {
		return nil, errors.New("holds no step sizes")
	}
	s := &Steps{make([]float64, len(texts)), texts}
	for k, text := range texts {
		if s.floats[k], err = parseStep(text); err != nil {
			return nil, fmt.Errorf("beta(%d): %w", k, err)
		}
		if s.floats[k] < 0 {
			return nil, fmt.Errorf("beta(%d) is negative: %s", k, model.Quote(text))
		}
	}
	return s, nil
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
