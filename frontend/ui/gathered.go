package ui

import (
	"strings"

	"shiwake/frontend/app"
	"shiwake/frontend/report"
)

// Gathered shows the report under its labels, ready to copy.
type Gathered struct{ *View }

// mostGathered is about how many sentences are shown in all.
const mostGathered = 300

type group struct {
	report.Group
	first []string
}

func (g group) text() string { return strings.Join(g.Sentences, "\n") }

func (c *Gathered) shown() []group {
	all := c.Report.Gather()
	groups := make([]group, len(all))
	for i, g := range all {
		groups[i] = group{g, g.Sentences[:min(len(g.Sentences), 1+mostGathered/len(all))]}
	}
	return groups
}

func (c *Gathered) whole() string {
	return report.PlainText(c.Report.Gather(), func(label int) string { return c.say(copyHeading, c.labelName(label)) })
}

func (c *Gathered) caption(action phrase, text func() string) string {
	if c.copied != "" && c.copied == text() {
		return c.say(copiedPhrase)
	}
	return c.say(action)
}

// copyText waits for every label, or the copy would lack sentences.
func (c *Gathered) copyText(text string) {
	if !c.Settled() {
		return
	}
	go func() {
		copied := c.document.Copy(text)
		c.update(func() {
			if c.copied = text; !copied {
				c.copied, c.Notice = "", &app.Failure{Cause: app.NotCopied}
			}
		})
	}()
}
