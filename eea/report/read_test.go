package report

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const fittedModel = `{"method": "fit", "model": {"version":1,"b":[1],"input":"gaussian","input_var":4,"a":[1],
	"noise":"gaussian","noise_var":0.01}`

func TestReadModelSaysWhetherAFitStands(t *testing.T) {
	long := `, "plant": [` + strings.Repeat("0.5, ", 5000) + `0]`
	for rest, want := range map[string]Origin{
		``:                     {},
		`, "fits_well": true`:  {},
		`, "fits_well": false`: {PoorFit: true},
		`, "input_fits": true, "fits_well": false`:                     {},
		`, "recording": "a.wav:2", "scale": 8, "input_fits": true`:     {Recording: "a.wav:2", Scale: 8},
		long + `, "input_fits": false`:                                 {PoorFit: true},
		`, "fits_well": false, "notes": ["The input has a mean of 2"]`: {PoorFit: true, LacksMean: true},
	} {
		want.Fitted = true
		m, got, err := ReadModel(strings.NewReader(fittedModel + rest + "}"))
		if err != nil || m.InputVar.Float() != 4 || !reflect.DeepEqual(got, want) {
			t.Errorf("%.60s: got %+v and %v, not %+v", rest, got, err, want)
		}
	}
}

func TestReadModelRefusesAFitWithoutItsEnd(t *testing.T) {
	for _, rest := range []string{`, "samples": 100, "inp`, `, "input_fits": "no"}`} {
		if _, _, err := ReadModel(strings.NewReader(fittedModel + rest)); err == nil {
			t.Errorf("%s was read", rest)
		}
	}
}

func FuzzReadSteps(f *testing.F) {
	for _, seed := range []string{"k,beta\n0,0.1\n", `{"beta": [0.1]}`, "/* */ x = {\n0.1,\n};", "0.1\n0.2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, err := ReadSteps(strings.NewReader(text), 1000)
		marked, markedErr := ReadSteps(strings.NewReader("\ufeff"+text), 1000)
		differs := (err == nil) != (markedErr == nil) || !slices.Equal(plain, marked)
		if utf8.ValidString(text) && !strings.HasPrefix(text, "\ufeff") && differs {
			t.Errorf("a byte order mark changes %q from %q (%v) to %q (%v)", text, plain, err, marked, markedErr)
		}
	})
}
