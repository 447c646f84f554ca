package simulate

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"eea/eea/internal/random"
)

// A station is a step size at which a chance is wanted, and the updates at which its windows begin.
type station struct {
	beta       float64
	first, end int
}

// starts are the states of some ordinary runs at some times, from which windows begin. Every station's
// runs have the same signals. They are made when they are first needed, which for a step size far below
// any risk is never.
type starts struct {
	ctx      context.Context
	watched            // the runs
	stations []station // by falling step size
	runs     int
	seed     uint64
	offset   float64   // of the times, within their spacing
	held     []*states // for each station
}

// states are by run, and then by time. A run that has diverged holds the initial one.
type states struct {
	values   [][]float64
	diverged []bool
}

const (
	leastStartRuns = 16
	startTimes     = 16
)

func newStarts(ctx context.Context, w watched, stations []station, g *random.Generator) *starts {
	lanes := w.subject.shape().lanes
	return &starts{
		ctx: ctx, watched: w, stations: stations, runs: lanes * ceilDiv(leastStartRuns, lanes),
		seed: g.Uint64(), offset: g.Float64(), held: make([]*states, len(stations)),
	}
}

// at returns the states of a station, which mean nothing if the work has been cancelled.
func (s *starts) at(station int) *states {
	if s.held[station] == nil {
		count := s.runs * startTimes
		s.held[station] = &states{make([][]float64, count), make([]bool, count)}
		b := s.subject.newRestartable(s.limits.Tap)
		for run := 0; run < s.runs; run += s.subject.shape().lanes {
			s.record(b, station, run)
		}
	}
	return s.held[station]
}

// record runs one batch, and stores its states at evenly spaced times.
func (s *starts) record(b restartableBatch, station, firstRun int) {
	size, at, held := s.subject.shape(), s.stations[station], s.held[station]
	_ = b.start(s.ctx, random.New(s.seed, uint64(firstRun)), at.end, at.beta) // the caller checks the context
	initial := column(b.states(), 0)
	marks := make([]float64, size.lanes)
	k := 0
	for j := range startTimes {
		time := at.first + int(float64(at.end-at.first)*(float64(j)+s.offset)/startTimes)
		time = size.wholePeriods(time) // where a window begins
		s.run(s.ctx, b, at.beta, time-k, marks)
		k = time
		for lane, mark := range marks {
			i := (firstRun+lane)*startTimes + j
			held.values[i], held.diverged[i] = initial, mark > 0
			if mark == 0 {
				held.values[i] = column(b.states(), lane)
			}
		}
	}
}

func column(rows [][]float64, lane int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[lane]
	}
	return values
}

// surviving returns the share of a station's starts whose runs have not diverged.
func (s *starts) surviving(station int) float64 {
	held := s.held[station]
	if held == nil {
		return 1
	}
	count := 0
	for _, diverged := range held.diverged {
		if !diverged {
			count++
		}
	}
	return float64(count) / float64(len(held.diverged))
}

// load gives each lane the start that two Gaussian rows choose, and says whether its run survives.
// Between stations it interpolates, so that a window changes smoothly with the step size.
func (s *starts) load(rows [][]float64, beta float64, choices []float64, survives []bool) {
	lower := slices.IndexFunc(s.stations, func(at station) bool { return at.beta <= beta })
	upper := max(0, lower-1)
	var share float64 // of the upper one
	if upper < lower {
		share = (beta - s.stations[lower].beta) / (s.stations[upper].beta - s.stations[lower].beta)
	}
	below, above := s.at(lower), s.at(upper)
	pick := func(z float64, count int) int { return min(count-1, int(distuv.UnitNormal.CDF(z)*float64(count))) }
	for lane := range survives {
		i := pick(choices[lane], s.runs)*startTimes + pick(choices[len(survives)+lane], startTimes)
		survives[lane] = !below.diverged[i]
		for j, row := range rows {
			row[lane] = (1-share)*below.values[i][j] + share*above.values[i][j]
		}
	}
}
