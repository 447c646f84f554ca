package particles

import "math"

// The 95% interval.
//
// Let f(t) be log rho at t = log beta. A round measures f for T steps at two values of t above the
// root, and the line through the two means, of slope m, meets 0 at the crossing c, a distance d
// below the round. c differs from the root for five reasons, and each has an allowance:
//
//	the interval is [c - scatter - bias - bend - haste - fall,  c + scatter + sag].
//
// The first is chance, and its allowance alone is a 95% interval. The others are systematic. Their
// forms are derived below, but each rests on something that a round cannot measure, so each has a
// factor that is a judgement. They are added, and not combined as squares, since all four push c
// up. So the interval should hold the root more than 95% of the time, but that is not a theorem:
// TestIntervalsCoverKnownBounds measures it, on the filters whose bounds can be had exactly.
//
// Scatter. The populations are independent, and each log rho is a mean over many steps, so it is
// nearly normal. read carries their variance through to c, and applies Student's t.
//
// Bias. The total weight Z of a population has the right mean, but log Z is what is averaged. If Z
// is log-normal, then E log Z = log E Z - var(log Z) / 2. With log Z = T log rho and s^2 for the
// variance of log rho, f is too low by T s^2 / 2, and c too high by T s^2 / (2 m).
//
// Bend. If f is convex, its mean slope m' between the root and the round is less than m, and the
// root is lower than c by d (m/m' - 1). m' is unknown. It is assumed that the slope falls no more
// in this last stretch than it has in the whole descent, so that m/m' is at most steepest/m.
//
// Haste. E|w|^2 is C(k) rho^k, where C(k) settles only once the worst mode has outgrown those like
// it. If log C falls by h during the measured steps, f is too low by h/T, and c too high by
// h/(m T). That matters only where the slope is gentle.
//
// Fall. A small population may never draw the bursts that matter most, and then its variance does
// not show what it misses. But doubling it lowers c. If what is missed goes as particles^-a, then
// what remains after a doubling is the fall in c, divided by 2^a - 1.
//
// Sag. f need not be convex everywhere. If it is concave, then m' exceeds m, and the root is higher
// than c by d (1 - m/m').
const (
	// biasFactor allows for s^2 being an estimate. With ten degrees of freedom, the true variance
	// is below twice the estimate 89% of the time: that is the chance that chi^2 exceeds 5.
	biasFactor = 2

	// leastBend and mostBend confine m/m' - 1, since a ratio of two measured slopes is noisy, and
	// the steepest may come from far away. Both are judgements. For scale: under independence,
	// white binary input has rho = 1 - 2 beta + N beta^2, and there m/m' - 1 is 1.5 (d + gap), or
	// 0.03 at the usual margin. The floor is eight times that. The cap lets the slope halve; a
	// sharper corner is left to the test at the foot (see footOf).
	leastBend = 0.25
	mostBend  = 1

	// unsettled is h: C may still change by a tenth, after the steps given to settling. It is a
	// judgement.
	unsettled = 0.1

	// fallFactor is 1 / (2^a - 1) for a = 0.58. A large population has a = 1, and needs only 1.
	// The rest is for one that is not yet large.
	fallFactor = 2

	// sagDivisor makes 1 - m/m' a tenth, for a slope that is a ninth steeper below the round than
	// above it. It is a judgement, and allows less than leastBend because convexity is the rule.
	sagDivisor = 10

	// widestReach is the reach of an interval beyond which these allowances, all of first order,
	// mean little.
	widestReach = 0.1
)

// longEnough reports whether a round ran for long enough to give an interval. The least m T keeps
// the allowance for haste within 0.1 / 16, which leaves room for the rest in a tolerance of 1%.
func longEnough(r round, got reading) bool {
	const leastGrowth = 16
	return got.slope*float64(r.schedule.measure) > leastGrowth
}

// conclude returns the result of a round, which is empty if it is too vague or is the first. It
// also returns the lowest crossing that its line allows, to be given back as previous with the
// next round; for the first, previous is NaN. The fall is measured from there, so that what
// bending explains is not counted twice.
func (s *search) conclude(r round, got reading, previous float64) (result Result, lowest float64) {
	crossing := r.at - got.distance
	bias := biasFactor * got.bias
	bend := got.distance * min(max(s.steepest/got.slope-1, leastBend), mostBend)
	haste := unsettled / (got.slope * float64(r.schedule.measure))
	fall := fallFactor * max(previous-crossing, 0)
	sag := got.distance / sagDivisor

	down := got.scatter + bias + bend + haste + fall
	up := got.scatter + sag
	lowest = crossing - bend
	if math.IsNaN(down) || down >= widestReach {
		return Result{}, lowest
	}
	return Result{
		BetaMax:  math.Exp(crossing),
		Interval: [2]float64{math.Exp(crossing - down), math.Exp(crossing + up)},
		// As shares of BetaMax, the interval reaches 1 - e^-down, which is less than down, and
		// e^up - 1.
		Met:       max(down, math.Expm1(up)) <= s.Tolerance,
		Particles: r.particles,
	}, lowest
}
