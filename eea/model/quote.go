package model

import (
	"fmt"
	"unicode/utf8"
)

// Quote writes a user's text for a message. It shows the start of a long one, and says
// how much it left out.
func Quote[Text ~string | ~[]byte](text Text) string {
	const shown = 40 // characters, which leave room for the rest of a line
	length := utf8.RuneCountInString(string(text))
	if length <= shown {
		return fmt.Sprintf("%q", string(text))
	}
	return fmt.Sprintf("%.*q... (%d characters)", shown, string(text), length)
}
