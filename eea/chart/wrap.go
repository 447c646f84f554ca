package chart

import (
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"

	"eea/eea/internal/wrap"
)

// wrapped breaks text into at most so many lines of a width, between words where it can, and
// ends it with an ellipsis if there is more. What cannot be printed becomes a space.
func wrapped(s string, width vg.Length, mostLines int) string {
	const ellipsisLetters = 2 // about as wide as the ellipsis
	var lines []string
	for words := range wrap.Lines(pieces(s, width), width, textWidth) {
		if len(lines) == mostLines {
			last := []rune(lines[mostLines-1] + " " + words[0])
			lines[mostLines-1] = string(last[:max(0, fitting(last, width)-ellipsisLetters)]) + "…"
			break
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "\n")
}

// pieces returns the words of a text, cut where one is wider than a line. An equation such as
// "N = 3" is one word.
func pieces(s string, width vg.Length) (cut []string) {
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || !unicode.IsGraphic(r) })
	for len(words) > 0 {
		n := 1
		for n+1 < len(words) && words[n] == "=" {
			n += 2
		}
		for letters := []rune(strings.Join(words[:n], " ")); len(letters) > 0; {
			count := fitting(letters, width)
			cut, letters = append(cut, string(letters[:count])), letters[count:]
		}
		words = words[n:]
	}
	return cut
}

// fitting returns how many letters fit in a width, which is at least one.
func fitting(letters []rune, width vg.Length) int {
	const longest = 300 // bounds the quadratic cost, where letters have no width
	count := 1
	for count < min(len(letters), longest) && textWidth(string(letters[:count+1])) <= width {
		count++
	}
	return count
}
