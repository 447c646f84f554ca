package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// WriteJSON writes one object: the method, the model, an array for each column, and the facts.
func (r *Report) WriteJSON(out io.Writer) error {
	description, err := json.Marshal(r.Model)
	if err != nil {
		return err
	}
	var arrays []spool
	if r.Table != nil {
		arrays = make([]spool, len(r.Table.Columns))
		defer func() {
			for i := range arrays {
				arrays[i].close()
			}
		}()
		separator := ""
		err := r.Table.Rows(func(row ...Value) error {
			for i, v := range row {
				arrays[i].held = v.appendJSON(append(arrays[i].held, separator...))
				if err := arrays[i].spill(); err != nil {
					return err
				}
			}
			separator = ", "
			return nil
		})
		if err != nil {
			return err
		}
	}
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "{\n  \"method\": %q,\n", r.Method)
	if len(r.Recorded) > 0 {
		fmt.Fprintf(w, "  \"recorded\": %s,\n", texts(r.Recorded).appendJSON(nil))
	}
	fmt.Fprintf(w, "  \"model\": %s", description)
	for _, f := range r.Facts {
		if f.Key != "" {
			fmt.Fprintf(w, ",\n  %q: %s", f.Key, f.Value.appendJSON(nil))
		}
	}
	for i := range arrays {
		fmt.Fprintf(w, ",\n  %q: [", r.Table.Columns[i].Key)
		if err := arrays[i].copyTo(w); err != nil {
			return err
		}
		fmt.Fprint(w, "]")
	}
	if len(r.Notes) > 0 {
		fmt.Fprintf(w, ",\n  \"notes\": %s", texts(r.Notes).appendJSON(nil))
	}
	fmt.Fprint(w, "\n}\n")
	return w.Flush()
}

func texts(words []string) Value {
	values := make([]Value, len(words))
	for i, word := range words {
		values[i] = Text(word)
	}
	return List(values...)
}

// A spool holds one array while the others are made: in memory, and in a temporary file
// once it is long.
type spool struct {
	held []byte
	file *os.File
}

func (s *spool) spill() (err error) {
	if len(s.held) < 4<<20 {
		return nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "eea-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // where the system allows it, nothing is left however we end
	}
	_, err = s.file.Write(s.held)
	s.held = s.held[:0]
	return err
}

func (s *spool) copyTo(w io.Writer) error {
	if s.file != nil {
		if _, err := io.Copy(w, io.NewSectionReader(s.file, 0, 1<<62)); err != nil {
			return err
		}
	}
	_, err := w.Write(s.held)
	return err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}
