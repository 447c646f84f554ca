package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Version is that of the JSON form of a model. Every later release reads it.
const Version = 1

type (
	fields Model // without its methods
	stored struct {
		Version int `json:"version"`
		fields
	}
)

// MarshalJSON writes the model with its version, and with its plant if that is the default.
func (m Model) MarshalJSON() ([]byte, error) {
	if m.HasPlant() && len(m.Plant) == 0 {
		m.Plant = m.PlantTaps()
	}
	return json.Marshal(stored{Version, fields(m)})
}

// UnmarshalJSON reads a model, whose missing keys take the values of New. An unknown
// key is an error, since ignoring it would change the filter.
func (m *Model) UnmarshalJSON(data []byte) error {
	var header struct{ Version int }
	if json.Unmarshal(data, &header) == nil && header.Version > Version {
		return fmt.Errorf("the model has version %d, and this release reads up to %d: upgrade eea", header.Version, Version)
	}
	if err := checkKeys(json.NewDecoder(bytes.NewReader(data))); err != nil {
		return err
	}
	s := stored{fields: fields(New(0))}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("the key %q of the model cannot hold a JSON %s", strings.TrimPrefix(mismatch.Field, "fields."), mismatch.Value)
		}
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	*m = Model(s.fields)
	return nil
}

// checkKeys reads one value, and refuses an object in it that has a key twice, since the
// decoder would keep the last. Like the decoder, it ignores their case.
func checkKeys(decoder *json.Decoder) error {
	opening, err := decoder.Token()
	if _, nests := opening.(json.Delim); err != nil || !nests {
		return err
	}
	seen := map[string]bool{}
	for decoder.More() {
		if opening == json.Delim('{') {
			token, _ := decoder.Token() // a fault recurs at the value
			key, _ := token.(string)
			if seen[strings.ToLower(key)] {
				return fmt.Errorf("the model has the key %s twice: keep one", Quote(key))
			}
			seen[strings.ToLower(key)] = true
		}
		if err := checkKeys(decoder); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}
