package solver

// KahanAdd adds an increment to a running sum by Kahan's compensated summation, so that
// millions of tiny increments lose no digits. The carry is what rounding has added to the
// sum so far: it starts at 0, and the caller keeps it beside the sum.
//
// It works on single numbers, and is small enough to be inlined, so that the caller's loop
// can lay out its sums in any way.
func KahanAdd(sum, carry, increment float64) (newSum, newCarry float64) {
	increment -= carry
	newSum = sum + increment
	return newSum, (newSum - sum) - increment
}
