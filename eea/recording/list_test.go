package recording

import (
	"bytes"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"eea/eea/model"
)

func TestListsFromFilesAndPipes(t *testing.T) {
	table := []byte("left,path\n0.5,1\n0.25,-2\n")
	for _, c := range []struct {
		content []byte
		choice  string
		want    []float64
	}{
		{fixture(t, "octave.mat"), "", pattern(12, 0)},
		{fixture(t, "octave.mat"), ":gain", []float64{2}},
		{fixture(t, "packed.mat"), ":tall:3", pattern(12, 2)},
		{fixture(t, "plain.npz"), ":x", pattern(12, 0)},
		{fixture(t, "stereo24.flac"), ":1", mapped(pattern(5000, 0), 1.0/128, 0)},
		{stereoWAV(16, false, false, steps), ":2", steps},
		{table, "", []float64{1, -2}},
		{table, ":left", []float64{0.5, 0.25}},
		{table, ":2", []float64{1, -2}},
	} {
		for _, path := range []string{save(t, c.content), "-"} {
			pipe := iotest.OneByteReader(bytes.NewReader(c.content))
			got, err := List{Name: path + c.choice, Title: "path", Most: len(c.want), Stdin: pipe}.Numbers()
			if err != nil || !slices.Equal(model.Floats(got), c.want) {
				t.Errorf("%s: got %d numbers: %v", path+c.choice, len(got), err)
			}
		}
	}
}

func TestATextListIsExact(t *testing.T) {
	got, err := List{Name: "-", Most: 1, Stdin: strings.NewReader("1/3\n")}.Numbers()
	if err != nil || got[0].Rat().Cmp(big.NewRat(1, 3)) != 0 {
		t.Errorf("got %v: %v", got, err)
	}
}

func TestFaultsOfLists(t *testing.T) {
	for name, want := range map[string]string{
		"testdata/plain.mat:tall":              "choose it, as in testdata/plain.mat:tall:1",
		"testdata/version1.npy":                "more than 11 values",
		save(t, []byte("a,b\n.5,.5\n")) + ":c": `has no column "c"`,
		save(t, []byte("\xFF\xFB\x90")):        "MP3",
		"absent.mat:x":                         "absent.mat",
	} {
		_, err := List{Name: name, Most: 11}.Numbers()
		expectFault(t, err, want)
	}
}

func TestAPathMayHaveColons(t *testing.T) {
	path := filepath.Join(t.TempDir(), "10:30.mat")
	if err := os.WriteFile(path, fixture(t, "plain.mat"), 0o600); err != nil {
		t.Skip("the system has no such paths")
	}
	expectSignal(t, path+":tall:2", pattern(12, 1), 8000)
}
