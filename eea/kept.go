package eea

import (
	"sync"
	"sync/atomic"

	"eea/eea/internal/method"
)

// kept is the work that all the analyses of one filter share, whatever their options.
type kept struct {
	methods memo[methodKey, method.Method]
	checks  memo[checkKey, checked]
	rough   atomic.Pointer[trueBound]
}

// A methodKey is all that a row's method depends on.
type methodKey struct {
	row       string
	asked     Method
	order     int
	power     bool
	tolerance float64
	seed      uint64
	memory    int64
}

// A checkKey is all that the check of a method depends on.
type checkKey struct {
	method                  methodKey
	kind                    method.Kind
	moment                  int
	spread, hasSteps, trace bool
}

type checked struct {
	states float64
	err    error
}

func (a *Analysis) keyOf(r row) methodKey {
	o := a.options
	return methodKey{r.name, o.asked(), o.Order, o.Method == Power, o.tolerance(), o.seed(), a.subject.MaxMemory}
}

// open returns the method of a row. It is the same each time, so that it can keep its closure.
func (a *Analysis) open(r row) method.Method {
	return a.kept.methods.get(a.keyOf(r), func() method.Method { return r.open(a) })
}

// check returns what a row's method says of a need, which for a long filter can take a second.
func (a *Analysis) check(r row, need method.Need) (states float64, _ error) {
	key := checkKey{a.keyOf(r), need.Kind, need.Moment, need.Spread, len(need.Steps) > 0, need.Trace}
	c := a.kept.checks.get(key, func() checked {
		states, err := a.open(r).Check(need)
		return checked{states, err}
	})
	return c.states, c.err
}

// A memo makes the value of each key once. Its zero value is ready, and safe for concurrent use.
type memo[Key comparable, Value any] struct {
	mutex  sync.Mutex
	values map[Key]Value
}

func (m *memo[Key, Value]) get(key Key, compute func() Value) Value {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.values == nil {
		m.values = map[Key]Value{}
	}
	if _, known := m.values[key]; !known {
		m.values[key] = compute()
	}
	return m.values[key]
}
