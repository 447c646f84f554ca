package chart

import (
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
)

// wrap breaks text into at most so many lines of a width, between words where it can, and
// ends it with an ellipsis if there is more. What cannot be printed becomes a space.
func wrap(s string, width vg.Length, mostLines int) string {
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || !unicode.IsGraphic(r) })
	rest := []rune(strings.Join(words, " "))
	var lines []string
	for len(rest) > 0 {
		end, space := fitting(rest, width)
		if end < len(rest) && len(lines) == mostLines-1 {
			const ellipsisLetters = 2 // about as wide as the ellipsis
			lines = append(lines, string(rest[:max(0, end-ellipsisLetters)])+"…")
			break
		}
		if end < len(rest) && space > 0 {
			end = space
		}
		lines = append(lines, string(rest[:end]))
		rest = rest[end:]
		if len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
	}
	return strings.Join(lines, "\n")
}

// fitting returns how many letters fit in a width, which is at least one, and the last space
// at which they may be broken, or 0. An equation such as "N = 3" is kept whole.
func fitting(letters []rune, width vg.Length) (count, space int) {
	const longest = 300 // bounds the quadratic cost, where letters have no width
	for count = 1; count < min(len(letters), longest); count++ {
		afterEquals := letters[count-1] == '='
		beforeEquals := count+1 < len(letters) && letters[count+1] == '='
		if letters[count] == ' ' && !afterEquals && !beforeEquals {
			space = count
		}
		if textWidth(string(letters[:count+1])) > width {
			break
		}
	}
	return count, space
}
