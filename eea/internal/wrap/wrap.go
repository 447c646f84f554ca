// Package wrap breaks text into lines, between words.
package wrap

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Lines yields the words of each line. A line takes words while their sizes, with a space
// between each two, add up to no more than the width. A longer word has a line of its own.
func Lines[Size ~int | ~float64](
	words []string, width Size, size func(string) Size,
) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		space, first := size(" "), 0
		var used Size
		for i, word := range words {
			length := size(word)
			if i > first && used+length > width {
				if !yield(words[first:i]) {
					return
				}
				first, used = i, 0
			}
			used += length + space
		}
		yield(words[first:])
	}
}

// Join joins words with spaces, and with lineBreak where a line would pass so many characters.
func Join(words []string, width int, lineBreak string) string {
	var lines []string
	for line := range Lines(words, width, utf8.RuneCountInString) {
		lines = append(lines, strings.Join(line, " "))
	}
	return strings.Join(lines, lineBreak)
}
