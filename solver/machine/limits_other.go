//go:build !linux

package machine

import "math"

// addressSpace is without limit, since other systems do not enforce ulimit -v.
func addressSpace() int64 { return math.MaxInt64 }
