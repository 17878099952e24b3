package ui

import (
	"slices"

	"shiwake/frontend/app"
)

// Reasons lists the words of the selected unit that speak most for one label.
type Reasons struct{ *View }

const (
	mostReasons = 4
	// A word under this share of the strongest one's weight would be noise.
	weakestReason = 0.1
)

func (v *View) strongest() []app.Word {
	words := v.Explanation.Strongest(mostReasons)
	return slices.DeleteFunc(slices.Clone(words), func(w app.Word) bool { return w.Weight < weakestReason*words[0].Weight })
}

func (c *Reasons) share(word app.Word) string { return width(word.Weight / c.strongest()[0].Weight) }

// choices is empty within a Ranking, which has a button for each label.
func (c *Reasons) choices() []int {
	if c.wholeText() {
		return nil
	}
	return c.fewLabels()
}

// note says why there are no words to show, or is nil.
func (c *Reasons) note() *phrase {
	switch {
	case c.Explanation.TooLong:
		return &notExplained
	case !c.Explanation.Ready:
		return &weighing
	case len(c.strongest()) == 0:
		return &noWords
	}
	return nil
}
