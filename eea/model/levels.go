package model

import (
	"math"
	"math/big"

	"eea/eea/internal/bigmath"
)

// SetInputPower sets InputVar so that E x^2, with the sensor noise, the tones and the mean, is
// the given power.
func (m *Model) SetInputPower(power Number) error {
	unit := *m
	unit.InputVar = Float(1)
	if err := unit.Validate(); err != nil {
		return err
	}
	unit.SensorVar, unit.InputMean, unit.Tones = Number{}, Number{}, nil
	rest := new(big.Rat).Sub(power.Rat(), m.SensorVar.Rat())
	if rest.Sign() <= 0 {
		return Invalid("InputPower", "must be positive, and more than `SensorVar`, which it includes")
	}
	rest.Sub(rest, product(m.InputMean.Rat(), m.InputMean.Rat()))
	for _, tone := range m.Tones {
		rest.Sub(rest, product(tone.Amplitude.Rat(), tone.Amplitude.Rat(), big.NewRat(1, 2)))
	}
	if rest.Sign() <= 0 {
		return Invalid("InputPower", "must be more than the power of `Tones` and `InputMean`, which it includes")
	}
	if !unit.IsRational() {
		m.InputVar = Float(Rational(rest).float / unit.InputPower())
		return nil
	}
	m.InputVar = Rational(rest.Quo(rest, unit.covariance(m.x(), m.x(), 0)))
	return nil
}

// SetSNR sets NoiseVar so that the wanted signal's power over E v^2 is the given number
// of dB. Unless that is a multiple of 10, the variance is rounded, to the given number
// of digits or to 17 if that is more.
func (m *Model) SetSNR(dB Number, digits int) error {
	if err := m.Validate(); err != nil {
		return err
	}
	switch {
	case !(math.Abs(dB.float) <= 400):
		return Invalid("SNR", "is in dB, from -400 to 400, not %v", dB)
	case m.WantedPower() == 0 || energy(m.A) == 0:
		return Invalid("SNR",
			"has no meaning when the wanted signal or the noise's taps are all zero: use `NoiseVar`")
	case !m.IsRational():
		m.NoiseVar = Float(m.WantedPower() / energy(m.A) * math.Pow(10, -dB.float/10))
		return nil
	}
	variance := m.covariance(m.wanted(), m.wanted(), 0)
	variance.Quo(variance, lagged(rats(m.A), rats(m.A), 0))
	decades := new(big.Rat).Quo(dB.Rat(), big.NewRat(-10, 1))
	if decades.IsInt() {
		scale, _ := new(big.Rat).SetString("1e" + decades.Num().String())
		m.NoiseVar = Rational(variance.Mul(variance, scale))
		return nil
	}
	digits = max(digits, 17)
	precise := func(r *big.Rat) *big.Float { return new(big.Float).SetPrec(uint(4*digits + 64)).SetRat(r) }
	scale := bigmath.Pow(precise(big.NewRat(10, 1)), precise(decades))
	variance.SetString(scale.Mul(scale, precise(variance)).Text('e', digits-1))
	m.NoiseVar = Rational(variance)
	return nil
}
