package filter

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
)

// A scene is coloured sound that starts faint, jumps by 80 dB, falls silent, and then comes and
// goes by 30 dB, with its echo in a room where the noise never stops.
type scene struct{ x, echo, desired []float64 }

const (
	sceneTaps = 100
	scenePart = 2000 // samples
)

func newScene(path []float64) scene {
	levels := []float64{1e-4, 1e-4, 1, 1, 1, 0, 0, 0, 1, 0.03, 1, 0.03, 1}
	x := white(0, len(levels)*scenePart)
	for k := 1; k < len(x); k++ {
		x[k] = 0.9*x[k-1] + math.Sqrt(0.19)*x[k]
	}
	for k := range x {
		x[k] *= levels[k/scenePart]
	}
	room := make([]float64, sceneTaps)
	for j := range room {
		room[j] = math.Exp(-float64(j)/20) * math.Cos(0.02*float64(j*j)) / 3
	}
	echo := model.Convolve(model.Convolve(room, path), x)[:len(x)]
	return scene{x, echo, floats.AddScaledTo(make([]float64, len(x)), echo, 0.03, white(1, len(x)))}
}

// left returns the dB of the echo that a filter leaves in each part, given the scales of the signals.
func (s scene) left(t *testing.T, m model.Model, beta, xScale, dScale float64) (dB []float64) {
	f := mustNew(t, m, beta)
	loud := floats.Dot(s.echo[2*scenePart:3*scenePart], s.echo[2*scenePart:3*scenePart])
	var sum float64
	for k, x := range s.x {
		_, e := f.Step(xScale*x, dScale*s.desired[k])
		residue := e/dScale - (s.desired[k] - s.echo[k])
		sum += residue * residue
		if (k+1)%scenePart == 0 {
			dB, sum = append(dB, 10*math.Log10(sum/loud+1e-12)), 0
		}
	}
	return dB
}

func TestGuardHoldsAtAnyLevel(t *testing.T) {
	for _, path := range [][]float64{{1}, {0, 0.8, 0.3}} {
		s := newScene(path)
		steps := map[model.AlgorithmName]float64{
			model.NLMS: 0.2, model.TDNLMS: 0.002, model.VRTDNLMS: 0.002, model.L1VRTDNLMS: 0.002,
		}
		for name, beta := range steps {
			m := withRule(sceneTaps, name)
			m.Path = model.Numbers(path...)
			for _, scales := range [][2]float64{{1, 1}, {1e-5, 1e-5}, {3e4, 3e4}, {1, 3e4}, {3e4, 1}} {
				dB := s.left(t, m, beta, scales[0], scales[1])
				worst := floats.Max(dB)
				afterSilence := dB[8]
				last := dB[12]
				if floats.HasNaN(dB) || worst > -5 || afterSilence > -20 || last > -20 {
					t.Errorf("%s with the path %v at the scales %v leaves %.0f dB", name, path, scales, dB)
				}
			}
		}
	}
}

func TestOnsetsBreakThePublishedUpdate(t *testing.T) {
	m, s := withRule(sceneTaps, model.TDNLMS), newScene([]float64{1})
	guarded := floats.Max(s.left(t, m, 0.005, 1, 1))
	m.Algorithm.Guard = model.GuardOff
	if published := floats.Max(s.left(t, m, 0.005, 1, 1)); !(guarded < -5 && published > 20) {
		t.Errorf("the worst part is %.0f dB with the guard and %.0f dB without", guarded, published)
	}
}

func TestSilenceGivesSilence(t *testing.T) {
	silence := make([]float64, 3000)
	for _, m := range everyRule(8) {
		for _, guard := range []model.Guard{"", model.GuardOff} {
			m.Algorithm.Guard = guard
			for _, beta := range []float64{0, 0.1} {
				f := mustNew(t, m, beta)
				_, err := f.Process(silence, white(0, len(silence)), nil, nil)
				if w := f.Weights(nil); err != nil || floats.Norm(w, 2) != 0 {
					t.Errorf("%s with guard %q has the weights %v and the error %v", m.Algorithm.Name, guard, w, err)
				}
			}
		}
	}
}
