package classifier

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Word is a stretch of text and its part in one label's score.
type Word struct {
	Text  string `json:"text"`
	Start int    `json:"start"` // in code points
	End   int    `json:"end"`
	// Weight is how far the label's log-odds fall when the word is left out.
	// It is negative for a word that speaks against the label.
	Weight float32 `json:"weight"`
}

// Each word costs one reading of the whole text. A long text is therefore explained in phrases:
// as many as explainBudget pays for, within these bounds.
const (
	explainBudget = 20_000 // code points read
	fewestPhrases = 8
	mostPhrases   = 64
)

// Explain reads text as one unit and weighs each of its words, in order, by leaving it out.
func (c *Classifier) Explain(text, label string) ([]Word, error) {
	column := slices.Index(c.Info().Labels, label)
	if column < 0 {
		return nil, errors.New("the model has no label " + strconv.Quote(label))
	}
	affordable := explainBudget / max(1, utf8.RuneCountInString(text))
	spans := joinInto(min(max(affordable, fewestPhrases), mostPhrases), findWords(text))

	whole, err := c.logOdds(text, column)
	if err != nil {
		return nil, err
	}
	words := make([]Word, len(spans))
	offset, position := 0, 0
	for i, span := range spans {
		without, err := c.logOdds(text[:span.start]+text[span.end:], column)
		if err != nil {
			return nil, err
		}
		start := position + utf8.RuneCountInString(text[offset:span.start])
		offset, position = span.end, start+utf8.RuneCountInString(text[span.start:span.end])
		words[i] = Word{Text: text[span.start:span.end], Start: start, End: position, Weight: float32(whole - without)}
	}
	return words, nil
}

// logOdds undoes the sigmoid, which would hide any change in a score close to 0 or 1.
func (c *Classifier) logOdds(text string, column int) (float64, error) {
	scores, err := c.Scores([]string{text})
	if err != nil {
		return 0, err
	}
	const margin = 1e-7 // about the spacing of float32 below 1
	p := min(max(float64(scores[0][column]), margin), 1-margin)
	return math.Log(p / (1 - p)), nil
}
