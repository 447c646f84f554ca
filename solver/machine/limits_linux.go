package machine

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpace returns the bytes that the process may still map, under ulimit -v and -d.
func addressSpace() int64 {
	left := int64(math.MaxInt64)
	for _, resource := range []int{unix.RLIMIT_AS, unix.RLIMIT_DATA} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			left = min(left, int64(limit.Cur)-mapped(resource))
		}
	}
	return left
}

// mapped returns what already counts against a limit. Go's runtime alone reserves over 1 GB.
func mapped(resource int) int64 {
	text, _ := os.ReadFile("/proc/self/statm") // without it, nothing is known to be mapped
	var all, data, other int64                 // in pages
	fmt.Sscan(string(text), &all, &other, &other, &other, &other, &data)
	if resource == unix.RLIMIT_DATA {
		return data * int64(os.Getpagesize())
	}
	return all * int64(os.Getpagesize())
}
