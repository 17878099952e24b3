package ui

import (
	"strings"

	"shiwake/frontend/app"
	"shiwake/frontend/report"
)

// ResultPane holds whichever view of the results fits the model and the user's choice.
type ResultPane struct{ *View }

// mostPills is the most labels that are all offered under every sentence. More get a Ranking.
const mostPills = 6

func (v *View) wholeText() bool { return v.Model != nil && v.Model.WholeText }

// fewLabels returns every label if they fit in a row, and otherwise none.
func (v *View) fewLabels() []int {
	if v.Model == nil || len(v.Model.Labels) > mostPills {
		return nil
	}
	return v.Model.All()
}

func (c *ResultPane) hasSentences() bool { return len(c.Units()) > 0 && !c.wholeText() }

func (c *ResultPane) paged() bool { return len(c.Units()) > app.PageSize && !c.gathered }

func (c *ResultPane) turn(page int) {
	c.Select(-1)
	c.Page = page
	c.afterRender(func() { c.document.Reveal("sentences", "results") })
}

func (c *ResultPane) tooLongMessage() string { return c.say(textTooLong, app.LongestText>>20) }

func (c *ResultPane) confirmCaption() string {
	if c.IsConfirmed {
		return c.say(isConfirmed)
	}
	return c.say(confirmReport)
}

// summary is read aloud when it changes, so it stays the same while a sentence is typed in.
func (c *ResultPane) summary() string {
	switch lacking := c.Lacking(); {
	case len(c.Units()) == 0:
		return ""
	case c.Report.Count((*report.Unit).Scored) < len(c.Units()):
		return c.say(labelling)
	case lacking >= 0 && c.wholeText():
		return c.say(needsLabel)
	case lacking >= 0:
		return c.say(lacksLabel, lacking+1)
	}
	parts := []string{c.count(sentenceCount, len(c.Units()))}
	if c.wholeText() {
		parts[0] = c.count(labelCount, len(c.Unit().Labels()))
	} else if n := c.Report.Count((*report.Unit).Unsure); n > 0 {
		parts = append(parts, c.say(unsureCount, n))
	}
	if n := c.Report.Count((*report.Unit).Corrected); n > 0 {
		parts = append(parts, c.say(correctedCount, n))
	}
	if c.IsConfirmed {
		parts = append(parts, c.say(isConfirmed))
	}
	return strings.Join(parts, " · ")
}
