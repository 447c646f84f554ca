package eea

import (
	"fmt"
	"math"
	"sync"
	"time"
)

// Seconds are a time that may be too long for a time.Duration.
type Seconds float64

// String writes two digits, in the unit that suits them.
func (s Seconds) String() string {
	const minute, hour, day, year = 60, 3600, 86400, 365.25 * 86400
	units := []struct {
		name       string
		size, most Seconds
	}{{"s", 1, 90}, {"min", minute, 90 * minute}, {"h", hour, 2 * day}, {"days", day, 2 * year}}
	name, size := "years", Seconds(year)
	for _, unit := range units {
		if s < unit.most {
			name, size = unit.name, unit.size
			break
		}
	}
	count := float64(s / size)
	if count >= 10 && count < 1e6 {
		scale := math.Pow(10, math.Floor(math.Log10(count))-1)
		return fmt.Sprintf("%.0f %s", scale*math.Round(count/scale), name)
	}
	return fmt.Sprintf("%.2g %s", count, name)
}

// A Pace estimates the time that a task has left, from the reports that Options.Progress hears.
// Its zero value is ready, and it is safe for concurrent use.
type Pace struct {
	mutex sync.Mutex
	track track
}

// Report notes the share of a task that is done, which is negative if unknown.
func (p *Pace) Report(task string, done float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.track.note(task, done, time.Now())
}

// Left returns the time that the present task has left, and whether that is known yet.
func (p *Pace) Left() (_ Seconds, known bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.track.leftAt(p.track.recent), p.track.laps > 1
}

// A track follows one task in laps, each of at least leastLap. A share that falls starts a new task.
type track struct {
	task             string
	first, lap, last mark // the first report, the end of the last lap, and the latest report
	advances         int  // reports in which the share rose
	laps             int  // since the task last gathered speed
	// The shares done in a second: in the fastest lap, and in the last few.
	fastest, recent float64
}

type mark struct {
	at   time.Time
	done float64
}

const leastLap = 500 * time.Millisecond

func (m mark) speedSince(earlier mark) float64 {
	return (m.done - earlier.done) / m.at.Sub(earlier.at).Seconds()
}

func (t *track) note(task string, done float64, now time.Time) {
	const (
		memory = 8 // laps
		surge  = 2 // times the fastest lap, shows that the earlier ones were only a slow start
	)
	here := mark{now, done}
	if task != t.task || done < t.last.done || t.last.done < 0 || t.last.at.IsZero() {
		*t = track{task: task, first: here, lap: here}
	}
	if done > t.last.done {
		t.advances++
	}
	t.last = here
	if now.Sub(t.lap.at) < leastLap || done == t.lap.done {
		return
	}
	speed := here.speedSince(t.lap)
	t.lap = here
	if speed > surge*t.fastest {
		t.laps = 0
	}
	t.laps++
	t.fastest = max(t.fastest, speed)
	t.recent += (speed - t.recent) / float64(min(t.laps, memory))
}

func (t *track) leftAt(speed float64) Seconds { return Seconds(max(0, 1-t.last.done) / speed) }

func (t *track) watched() time.Duration { return t.last.at.Sub(t.first.at) }
