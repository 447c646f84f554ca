package report

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzReadSteps(f *testing.F) {
	for _, seed := range []string{"k,beta\n0,0.1\n", `{"beta": [0.1]}`, "/* */ x = {\n0.1,\n};", "0.1\n0.2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, err := ReadSteps(strings.NewReader(text), 1000)
		marked, markedErr := ReadSteps(strings.NewReader("\ufeff"+text), 1000)
		if utf8.ValidString(text) && !strings.HasPrefix(text, "\ufeff") && ((err == nil) != (markedErr == nil) || !slices.Equal(plain, marked)) {
			t.Errorf("a byte order mark changes %q from %q (%v) to %q (%v)", text, plain, err, marked, markedErr)
		}
	})
}
