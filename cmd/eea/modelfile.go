package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"eea/eea/model"
)

// decoded reads text in UTF-8, or in the encoding that its byte order mark names.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// readKey decodes the value of a key in a JSON object, and reads no further, so that a
// long result costs nothing. It returns the keys that came before, and whether it found that one.
func readKey[T any](r io.Reader, key string, value *T) (others map[string]json.RawMessage, found bool, err error) {
	decoder := json.NewDecoder(r)
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return nil, false, errors.New("is not a JSON object, such as eea writes with --format json")
	}
	for others = map[string]json.RawMessage{}; ; {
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
			return others, false, nil
		case name == key:
			return others, true, json.Unmarshal(raw, value)
		}
		others[name] = raw
	}
}

// readModel reads the model of any JSON output, or a model on its own.
func (j *job) readModel(r io.Reader, m *model.Model) error {
	var whole bytes.Buffer
	others, found, err := readKey(io.TeeReader(decoded(r), &whole), "model", m)
	if err != nil {
		return err
	}
	if !found {
		return json.NewDecoder(&whole).Decode(m)
	}
	j.fitted = string(others["method"]) == `"fit"`
	for signal, overrides := range map[string][]string{
		"input": {"signal", "input-var", "input-power", "tone"}, "noise": {"noise-signal", "noise-var", "snr"},
	} {
		if bytes.Contains(others["recorded"], []byte(signal)) && j.cli.Command.Name != "filter" && !slices.ContainsFunc(overrides, j.has) {
			return errors.New("comes from a run on a recording, which its model does not describe; eea fit makes a model of a recording")
		}
	}
	return nil
}
