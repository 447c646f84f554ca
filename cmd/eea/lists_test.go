package main

import (
	"slices"
	"strings"
	"testing"
)

func FuzzSplitList(f *testing.F) {
	for _, seed := range []string{"1,-0.9", "[1 -0.9]", "(1; 2)", "1,,2", "1,5 0,5", "[", "1, 2,", " (0)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		items, fault := splitList(text)
		if fault != nil {
			return
		}
		if again, _ := splitList("[" + strings.Join(items, ",") + "]"); !slices.Equal(again, items) {
			t.Errorf("%q splits into %q, and those into %q", text, items, again)
		}
	})
}
