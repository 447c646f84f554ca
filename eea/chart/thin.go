package chart

import (
	"math"
	"slices"
)

const (
	stripWidth = 0.3  // points: about one dot at printDPI
	mostGroups = 3000 // more than the strips across a wide page
)

// thin returns the unbroken pieces of a line, with no more points than can be seen. Of
// consecutive points in one upright strip, it keeps the ends and the extremes. A line that
// turns back often enters too many strips, and then several of them make one group.
func (f frame) thin(p Panel, s Series) (pieces [][]sample) {
	starts := f.stripStarts(p, s)
	merge := 1 + len(starts)/mostGroups
	unbroken := false
	for g := 0; g < len(starts); g += merge {
		end := s.length()
		if g+merge < len(starts) {
			end = starts[g+merge]
		}
		kept := p.extremes(s, starts[g], end)
		switch {
		case len(kept) > 0 && unbroken:
			pieces[len(pieces)-1] = append(pieces[len(pieces)-1], kept...)
		case len(kept) > 0:
			pieces = append(pieces, kept)
		}
		unbroken = len(kept) > 0
	}
	return pieces
}

// stripStarts returns the index of each point at which a line enters another strip.
func (f frame) stripStarts(p Panel, s Series) (starts []int) {
	previous := 0
	for i, x := range s.X[:s.length()] {
		strip := math.MinInt // for a point that has no place
		share := f.x.share(p.X.Scale.coordinate(x))
		if !math.IsNaN(share) {
			strip = int(share * float64(f.Size().X) / stripWidth)
		}
		if i == 0 || strip != previous {
			starts = append(starts, i)
		}
		previous = strip
	}
	return starts
}

// extremes returns, in order, the first and last of some points, and those that lie farthest
// in each direction.
func (p Panel) extremes(s Series, first, end int) (kept []sample) {
	const directions = 8 // both ways in the index, x, y and the band
	var farthest [directions]int
	var records [directions]float64
	found := false
	for i := first; i < end; i++ {
		at := p.sample(s, i)
		if !at.shown() {
			continue
		}
		index := float64(i)
		distances := [directions]float64{-index, index, -at.x, at.x, -at.y, at.y, -at.low, at.high}
		for d, distance := range distances {
			if !found || distance > records[d] {
				farthest[d] = i
				records[d] = distance
			}
		}
		found = true
	}
	if !found {
		return nil
	}
	slices.Sort(farthest[:])
	for _, i := range slices.Compact(farthest[:]) {
		kept = append(kept, p.sample(s, i))
	}
	return kept
}
