package recording

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"

	"eea/eea/columns"
	"eea/eea/model"
)

// mostPiped limits the bytes of a binary list from a pipe, which is held in memory because its
// reader must seek.
const mostPiped = 256 << 20

// A List names some numbers, such as taps, in a file of any format that a recording may have.
// Unlike a recording it is read once, so it may be a pipe.
type List struct {
	Name  string    // as for Find; the path "-" stands for Stdin
	Title string    // of the column to take from a text that has several, if Name chooses none
	Most  int       // more numbers are an error
	Stdin io.Reader // may be nil if the path is not "-"

	// ReadText, if not nil, replaces the search for Title. It returns the text of each number.
	ReadText func(io.Reader) ([]string, error)
}

// Numbers reads the list. Text is taken exactly, and a binary number becomes a model.Float.
func (l List) Numbers() ([]model.Number, error) {
	values, texts, err := l.Read()
	if err != nil {
		return nil, err
	}
	numbers := model.Numbers(values...)
	for _, text := range texts {
		number, err := model.Parse(text)
		if err != nil {
			return nil, fileError(PathOf(l.Name), err)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// Read returns the values of a binary file, or else the text of each number. For a long list
// it is far quicker than Numbers.
func (l List) Read() (values []float64, texts []string, err error) {
	path, choice := splitName(l.Name)
	source := l.Stdin
	var whole *io.SectionReader // nil for a pipe
	if path != standardInput || source == nil {
		file, err := os.Open(path)
		if err != nil {
			return nil, nil, fileError(path, err)
		}
		defer file.Close()
		source = file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			whole = io.NewSectionReader(file, 0, info.Size())
		}
	}
	buffered := bufio.NewReader(source)
	head, err := buffered.Peek(headSize)
	if err != nil && err != io.EOF {
		return nil, nil, fileError(path, err)
	}
	source = buffered
	if err == io.EOF { // a terminal would wait for a second end
		source = bytes.NewReader(head)
	}
	openBinary, err := binaryOpener(head)
	switch {
	case err != nil:
	case openBinary == nil:
		texts, err = l.texts(source, choice)
	default:
		if whole == nil {
			whole, err = hold(source)
		}
		if err == nil {
			values, err = l.values(openBinary, whole, path, choice)
		}
	}
	if err != nil {
		return nil, nil, fileError(path, err)
	}
	return values, texts, nil
}

func (l List) texts(source io.Reader, choice string) ([]string, error) {
	switch {
	case choice != "":
		return columns.ReadChosen(source, choice, l.Most)
	case l.ReadText != nil:
		return l.ReadText(source)
	}
	return columns.ReadColumn(source, l.Title, l.Most)
}

func hold(pipe io.Reader) (*io.SectionReader, error) {
	content, err := io.ReadAll(io.LimitReader(pipe, mostPiped+1))
	if err != nil {
		return nil, err
	}
	if len(content) > mostPiped {
		return nil, fmt.Errorf("is a pipe with over %d MiB of binary data: save it to a file", mostPiped>>20)
	}
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), nil
}

func (l List) values(openBinary opener, whole *io.SectionReader, path, choice string) ([]float64, error) {
	found, err := openBinary(whole, variableIn(choice))
	if err != nil {
		return nil, err
	}
	s, err := found.signal(path, choice)
	if err != nil {
		return nil, err
	}
	if s.Channels > 1 && !s.Chosen {
		const message = "has %d channels, and a list is one of them: choose it, as in %s:1"
		return nil, fmt.Errorf(message, s.Channels, s.Name())
	}
	f := &file{format: found, path: path}
	place, err := f.focus(s.Channel)
	if err != nil {
		return nil, err
	}
	var values []float64
	for len(values) <= l.Most {
		if err := f.advance(); err != nil {
			return nil, err
		}
		if len(f.frames) == 0 {
			return values, nil
		}
		values = f.appendChannel(values, place)
	}
	return nil, fmt.Errorf("has more than %d values, which is the limit: save a part of it", l.Most)
}
