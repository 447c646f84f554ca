package model

// RecordingEps returns the default Eps of an unguarded filter on a recording whose input has the
// given power. It is a thousandth of what it is added to: N times that power for NLMS, and the
// power itself for a bin. A constant would leave the noise to be amplified in every pause.
func (m Model) RecordingEps(power float64) float64 {
	const share = 0.001
	if m.Algorithm.HasBins() {
		return share * power
	}
	return share * float64(m.N) * power
}
