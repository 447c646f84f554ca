package model

// UpdatePower returns the power that the update sees, were the input white with the given power.
func (m Model) UpdatePower(inputPower float64) float64 { return inputPower * energy(m.EstimateTaps()) }

// RecordingEps returns the default Eps of an unguarded filter on a recording whose input has the
// given power. It is a thousandth of what it is added to: N times the UpdatePower for NLMS, and
// that itself for a bin. A constant would leave the noise to be amplified in every pause.
func (m Model) RecordingEps(inputPower float64) Number {
	const share, digits = 0.001, 3
	power := m.UpdatePower(inputPower)
	if !m.Algorithm.HasBins() {
		power *= float64(m.N)
	}
	return Rounded(share*power, digits)
}
