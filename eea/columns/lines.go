package columns

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A line is held whole, so its bytes and its cells are limited.
const (
	longestLine = 64 << 20
	mostCells   = 1 << 21
)

// ErrBinary says that a file is not text.
var ErrBinary = errors.New("is binary data, not text: save the numbers as CSV")

// A line is one that is not blank.
type line struct {
	text       []byte // without a comment's mark, or a comment that follows cells
	number     int
	comment    bool
	afterBlank bool
	gap        gap  // the longest since the last line that is not a comment
	unended    bool // the file stops without a line break
}

func (l line) errorf(format string, arguments ...any) error {
	return fmt.Errorf("line %d: %s", l.number, fmt.Sprintf(format, arguments...))
}

// lines reads a text line by line.
type lines struct {
	scanner *bufio.Scanner
	count   int
	unended bool
	longest gap // since the last line that is not a comment
}

func newLines(r io.Reader) *lines {
	l := &lines{scanner: bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
	l.scanner.Buffer(make([]byte, 64<<10), longestLine)
	searched := 0
	l.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := searched
		for end < len(data) && data[end] != '\n' && data[end] != '\r' {
			if data[end] == 0 {
				return 0, nil, ErrBinary
			}
			end++
		}
		if searched = end; len(data) == 0 || end+1 >= len(data) && !atEOF {
			return 0, nil, nil
		}
		searched, l.unended = 0, end == len(data)
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	})
	return l
}

// next returns io.EOF at the end. The line's text lasts until the next call.
func (l *lines) next() (line, error) {
	for blanks := 0; l.scanner.Scan(); blanks++ {
		l.count++
		text := l.scanner.Bytes()
		trimmed := bytes.TrimSpace(text)
		if len(bytes.TrimLeft(trimmed, ",;|[]` \t")) == 0 {
			continue
		}
		if len(text) > mostCells && countCells(text) > mostCells {
			return line{}, fmt.Errorf("line %d has more than %d values: save them as a column", l.count, mostCells)
		}
		if blanks > l.longest.lines {
			l.longest = gap{first: l.count - blanks, lines: blanks}
		}
		next := line{number: l.count, afterBlank: blanks > 0, gap: l.longest, unended: l.unended}
		if next.comment = isComment(trimmed); next.comment {
			next.text = bytes.TrimLeft(trimmed, "#% ")
		} else {
			next.text, l.longest = withoutComment(text), gap{}
		}
		return next, nil
	}
	switch err := l.scanner.Err(); {
	case err == nil:
		return line{}, io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return line{}, fmt.Errorf("line %d is longer than %d MiB: save the numbers as a column", l.count+1, longestLine>>20)
	default:
		return line{}, err
	}
}

func countCells(text []byte) (n int) {
	separator := separatorOf(text)
	if separator != spaces {
		return bytes.Count(text, []byte{separator})
	}
	for range bytes.FieldsSeq(text) {
		n++
	}
	return n
}

// isComment tells a comment from a spreadsheet's #N/A.
func isComment(text []byte) bool {
	if text[0] != '#' {
		return text[0] == '%'
	}
	if end := bytes.IndexAny(text, ",; \t"); end >= 0 {
		text = text[:end]
	}
	return !isPlaceholder(text)
}

// withoutComment drops a comment after the cells, and brackets around them.
func withoutComment(text []byte) []byte {
	for _, mark := range []string{" # ", "\t# ", " % ", "\t% "} {
		if bytes.IndexByte(text, mark[1]) >= 0 {
			text, _, _ = bytes.Cut(text, []byte(mark))
		}
	}
	return bytes.TrimRight(bytes.TrimLeft(text, "[ "), "] ")
}
