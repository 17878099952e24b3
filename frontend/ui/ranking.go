package ui

import (
	"slices"
	"strings"
)

// Ranking lists the selected unit's labels by score, for a model with many.
type Ranking struct {
	*View
	shown  []int
	hidden int
}

// mostRanked is how many labels a list shows, besides those that are chosen.
const mostRanked = 12

// Compute is called by vugu before each build.
func (c *Ranking) Compute() { c.shown, c.hidden = c.ranked() }

func (v *View) ranked() (shown []int, hidden int) { return v.narrow(v.Unit().Ranked(), v.Unit().Has) }

// narrow returns the first few labels that match the search, and any later match that is pinned.
func (v *View) narrow(labels []int, pinned func(label int) bool) (shown []int, hidden int) {
	if query := fold(strings.TrimSpace(v.search)); query != "" && v.searchable() {
		labels = slices.DeleteFunc(labels, func(label int) bool { return !strings.Contains(fold(v.labelName(label)), query) })
	}
	for i, label := range labels {
		if i < mostRanked || pinned(label) && len(shown) < 8*mostRanked {
			shown = append(shown, label)
		}
	}
	return shown, len(labels) - len(shown)
}

// fold ignores case, full width and the choice of kana, all of which an IME makes a matter of chance.
func fold(text string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		switch {
		case '！' <= r && r <= '～':
			return r - '！' + '!'
		case 'ァ' <= r && r <= 'ヶ':
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, text))
}

func (v *View) searchable() bool { return len(v.Model.Labels) > mostRanked }

func (v *View) remainder(shown, hidden int) string {
	switch {
	case shown == 0:
		return v.say(noMatch)
	case hidden > 0:
		return v.say(moreLabels, hidden)
	}
	return ""
}

func (c *Ranking) explains(label int) bool {
	return c.Explanation != nil && c.Explanation.Label == label
}

func (c *Ranking) ask(label int) {
	if c.explains(label) {
		c.Explanation = nil
	} else {
		c.Explain(label)
	}
}

// LabelSearch is the search field over a long list of labels.
type LabelSearch struct{ *View }

func (c *LabelSearch) prompt() string { return c.say(searchLabels, len(c.Model.Labels)) }
