package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"eea/eea"
	"eea/eea/model"
)

func algorithmsCommand() command {
	return command{
		name: "algorithms", summary: "the library of algorithms, or the recursion file of one, to start from",
		description: "Any of them is a value of --algorithm, and so is a file of your own.",
		examples:    []string{"eea algorithms", "eea algorithms momentum"},
		files:       "[NAME]", mostFiles: 1,
		text: func(names []string) (string, error) {
			if len(names) == 0 {
				return spell(eea.Catalogue()), nil
			}
			return eea.LibraryFile(model.AlgorithmName(strings.ToLower(names[0])))
		},
	}
}

// setAlgorithm takes a name or a file. A stored model's parameters go with its own algorithm.
func (j *job) setAlgorithm(text string) error {
	a := &j.request.Model.Algorithm
	if !strings.EqualFold(filepath.Ext(text), ".star") {
		a.Name, a.Text, a.Set = model.AlgorithmName(strings.ToLower(text)), "", nil
		return nil
	}
	return j.read(text, func(file io.Reader) error {
		read, err := model.ReadAlgorithm(filepath.Base(text), file)
		a.Name, a.Text, a.Set = read.Name, read.Text, nil
		return err
	})
}

// setParameters reads a parameter from each use of its flag.
func (j *job) setParameters(string) error {
	a, given := &j.request.Model.Algorithm, map[string][]model.Number{}
	for _, w := range j.typed {
		if w.flag != "set" {
			continue
		}
		name, text, hasValue := strings.Cut(w.value(), "=")
		name = strings.TrimSpace(name)
		if !hasValue {
			return errors.New("takes a name and a value, as in gamma=0.3")
		} else if given[name] != nil {
			return fmt.Errorf("%s is given twice", model.Quote(name))
		}
		values, err := j.list("set", text)
		if err != nil {
			return err
		}
		given[name] = values
	}
	for name, values := range a.Set {
		if given[name] == nil {
			given[name] = values
		}
	}
	a.Set = given
	return nil
}

// showParameters only tells two sets apart, since a suggestion keeps them as they were typed.
func showParameters(r *eea.Request) string { return fmt.Sprint(r.Model.Algorithm.Set) }
