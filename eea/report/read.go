package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"eea/eea/columns"
	"eea/eea/model"
)

// An Origin says where a stored model came from.
type Origin struct {
	Fitted   bool     // it was fitted to a recording
	Recorded []string // as in an Answer

	// The rest is for a fitted model.
	PoorFit   bool    // it cannot stand for the recording of the input
	LacksMean bool    // for one, because it is from a version that left out the input's mean
	Recording string  // that recording's name, which such a version did not keep
	Scale     float64 // what multiplied the recording, or 0
}

// ReadModel reads the model of any answer in JSON, or a model on its own.
func ReadModel(r io.Reader) (model.Model, Origin, error) {
	var m model.Model
	var whole bytes.Buffer
	text := decoded(r)
	earlier, found, err := readKey(io.TeeReader(text, &whole), "model", &m)
	if err != nil {
		return m, Origin{}, err
	}
	if !found {
		err = json.NewDecoder(&whole).Decode(&m)
		return m, Origin{}, err
	}
	if string(earlier["method"]) == `"fit"` {
		origin, err := readFit(io.MultiReader(&whole, text))
		return m, origin, err
	}
	var origin Origin
	if recorded, has := earlier["recorded"]; has {
		err = json.Unmarshal(recorded, &origin.Recorded)
	}
	return m, origin, err
}

// readFit reads the findings that follow a fitted model.
func readFit(r io.Reader) (Origin, error) {
	var fit struct {
		Recording string   `json:"recording"`
		Scale     float64  `json:"scale"`
		InputFits *bool    `json:"input_fits"`
		FitsWell  *bool    `json:"fits_well"`
		Notes     []string `json:"notes"`
	}
	if err := json.NewDecoder(r).Decode(&fit); err != nil {
		return Origin{}, fmt.Errorf("is damaged after its model, where it says how well that fits: %v", err)
	}
	// Earlier versions judged the input and the noise together, and told of a mean only in a note.
	fits := cmp.Or(fit.InputFits, fit.FitsWell)
	tellsOfMean := func(note string) bool { return strings.HasPrefix(note, "The input has a mean of") }
	lacksMean := fit.InputFits == nil && slices.ContainsFunc(fit.Notes, tellsOfMean)
	return Origin{
		Fitted: true, PoorFit: lacksMean || fits != nil && !*fits, LacksMean: lacksMean,
		Recording: fit.Recording, Scale: fit.Scale,
	}, nil
}

// ReadSteps returns the text of up to so many step sizes, from a curve in any format or from
// a column of numbers. The first characters tell the formats apart.
func ReadSteps(file io.Reader, most int) ([]string, error) {
	r := bufio.NewReader(decoded(file))
	start, _ := r.Peek(64) // a shorter file is for the parsers to judge
	start = bytes.TrimSpace(start)
	switch {
	case bytes.HasPrefix(start, []byte("/*")):
		return readCArray(r)
	case !bytes.HasPrefix(start, []byte("{")):
		return columns.ReadColumn(r, "beta", most)
	}
	var numbers []json.Number
	_, found, err := readKey(r, "beta", &numbers)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, errors.New(`has no array "beta"`)
	}
	cells := make([]string, len(numbers))
	for i, n := range numbers {
		cells[i] = n.String()
	}
	return cells, nil
}

func readCArray(r io.Reader) ([]string, error) {
	text, err := io.ReadAll(r)
	_, body, _ := strings.Cut(string(text), "= {")
	body, _, closed := strings.Cut(body, "}")
	if err == nil && !closed {
		err = errors.New("has no whole C array")
	}
	return strings.Fields(strings.ReplaceAll(body, ",", " ")), err
}

// decoded reads text in UTF-8, or in the encoding that its byte order mark names.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// readKey decodes the value of a key in a JSON object, and reads no further, so that a
// long result costs nothing. It returns the keys that came before, and whether it found that one.
func readKey[T model.Model | []json.Number](
	r io.Reader, key string, value *T,
) (earlier map[string]json.RawMessage, found bool, err error) {
	decoder := json.NewDecoder(r)
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return nil, false, errors.New("is not a JSON object, such as eea writes with `Format: json`")
	}
	earlier = map[string]json.RawMessage{}
	for {
		token, err := decoder.Token()
		name, isKey := token.(string)
		var raw json.RawMessage
		if err == nil && isKey {
			err = decoder.Decode(&raw)
		}
		switch {
		case err == io.EOF || err == io.ErrUnexpectedEOF:
			return nil, false, errors.New("ends in the middle of its JSON")
		case err != nil:
			return nil, false, fmt.Errorf("is not valid JSON near byte %d: %v", decoder.InputOffset(), err)
		case !isKey:
			return earlier, false, nil
		case name == key:
			return earlier, true, json.Unmarshal(raw, value)
		}
		earlier[name] = raw
	}
}
