package model

import "math"

// A Tone is the signal Amplitude cos(2 pi Frequency k + phase). Each tone's phase is random,
// uniform, and independent of all else, so the powers of tones add.
type Tone struct {
	Frequency Number `json:"frequency"` // in cycles per sample
	Amplitude Number `json:"amplitude"`
}

// MostTones is the limit on the number of a model's tones.
const MostTones = 256

// IsZeroMeanRandom reports whether the input has no tones and no mean.
func (m Model) IsZeroMeanRandom() bool { return len(m.Tones) == 0 && m.InputMean.IsZero() }

// LoneTone returns the tone that is the whole input, with no random part, mean or sensor noise.
func (m Model) LoneTone() (Tone, bool) {
	if !m.hasToneInPlaceOfU() || !m.SensorVar.IsZero() {
		return Tone{}, false
	}
	return m.Tones[0], true
}

func (m Model) hasToneInPlaceOfU() bool {
	return len(m.Tones) == 1 && m.InputVar.IsZero() && m.InputMean.IsZero()
}

// ExcitedDirections returns the rank of the covariance of N samples of the input. Each frequency
// fills a plane, a mean a line, and any random part all N directions.
func (m Model) ExcitedDirections() int {
	if !m.InputVar.IsZero() || !m.SensorVar.IsZero() {
		return m.N
	}
	frequencies := map[float64]bool{}
	for _, tone := range m.Tones {
		frequencies[tone.Frequency.float] = true
	}
	rank := 2 * len(frequencies)
	if !m.InputMean.IsZero() {
		rank++
	}
	return min(rank, m.N)
}

// correlation returns the mean of the tone times itself so many samples before.
func (t Tone) correlation(lag int) float64 {
	return t.Amplitude.float * t.Amplitude.float / 2 * math.Cos(2*math.Pi*t.Frequency.float*float64(lag))
}

func (m Model) validateTones() error {
	if len(m.Tones) > MostTones {
		return Invalid("Tones", "there are %d tones, and the limit is %d", len(m.Tones), MostTones)
	}
	for _, t := range m.Tones {
		switch {
		case !(0 < t.Frequency.float && t.Frequency.float < 0.5):
			return Invalid("Tones", "the frequency is in cycles per sample (hertz over the sample rate), "+
				"above 0 and below 0.5, not %v", t.Frequency)
		case !(t.Amplitude.float > 0):
			return Invalid("Tones", "the amplitude must be positive")
		}
	}
	return nil
}
