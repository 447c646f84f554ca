package columns

import (
	"fmt"
	"strconv"
	"strings"

	"eea/eea/model"
)

// Choose returns the index that a number from 1, or a title, gives among count columns.
// Its error calls a column by the noun.
func Choose(noun, choice string, count int, titles []string) (int, error) {
	number, err := strconv.Atoi(choice)
	at := number - 1
	if err != nil {
		at, err = Titled(titles, choice)
	}
	if err != nil {
		return 0, fmt.Errorf("%w, or give its number", err)
	}
	if 0 <= at && at < count {
		return at, nil
	}
	choices := fmt.Sprintf("a number from 1 to %d", count)
	if titles != nil {
		choices += ", or one of " + quotedTitles(titles)
	}
	return 0, fmt.Errorf("has no %s %s: after the colon give %s", noun, model.Quote(choice), choices)
}

func quotedTitles(titles []string) string {
	const shown = 8
	var words []string
	for _, title := range titles[:min(shown, len(titles))] {
		words = append(words, model.Quote(title))
	}
	if len(titles) > shown {
		words = append(words, "...")
	}
	return "[" + strings.Join(words, " ") + "]"
}
