package monomial

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// lastNarrow is the last character that takes one unit of UTF-16. Readers of MAT files miscount the others.
const lastNarrow = 0xffff

// Written returns a name as it stands among mathematics: itself if it is a word, and otherwise Quoted.
func Written(name string) string {
	for i, r := range name {
		if r > lastNarrow || !(r == '_' || unicode.IsLetter(r) || i > 0 && unicode.IsDigit(r)) {
			return Quoted(name)
		}
	}
	if name == "" {
		return Quoted(name)
	}
	return name
}

// Quoted returns any name on one line between double quotes, with the escapes of Go. It also escapes what
// a message would rewrite: a backquote, and a space that follows another.
func Quoted(name string) string {
	var quoted strings.Builder
	var last rune
	for _, r := range strconv.Quote(name) {
		switch {
		case r > lastNarrow:
			fmt.Fprintf(&quoted, `\U%08x`, r)
		case r == '`' || r == ' ' && last == ' ':
			fmt.Fprintf(&quoted, `\x%02x`, r)
		default:
			quoted.WriteRune(r)
		}
		last = r
	}
	return quoted.String()
}
