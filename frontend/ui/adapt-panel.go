package ui

import (
	"strconv"
	"strings"

	"shiwake/frontend/app"
	"shiwake/frontend/confirmed"
	"shiwake/frontend/report"
	"shiwake/shared/adapt/summary"
)

// AdaptPanel offers to refit the model to a set of confirmed reports, and tells what came of it.
type AdaptPanel struct {
	*View
	Set   confirmed.Set
	Index int
}

func (c *AdaptPanel) attempt() *app.Adaptation { return c.AdaptationOf(c.Set) }

func (c *AdaptPanel) buttonID() string { return "adapt-" + strconv.Itoa(c.Index) }

func (c *AdaptPanel) state() string {
	switch attempt := c.attempt(); {
	case attempt == nil:
		return "idle"
	case attempt.Running:
		return "running"
	case attempt.Failure != nil:
		return "failed"
	case attempt.Better:
		return "better"
	}
	return "kept"
}

func (c *AdaptPanel) status() string {
	switch state := c.state(); {
	case len(c.Set.Reports) < summary.FewestReports:
		return c.say(tooFewReports, summary.FewestReports)
	case state == "running":
		return c.say(adapting)
	case state == "better" && c.attempt().InUse:
		return c.say(adaptedInUse)
	case state == "better":
		return c.say(adaptedBetter)
	case state == "kept":
		return c.say(adaptedNoBetter)
	}
	return c.say(adaptHint)
}

// progress leaves the end of the bar for the fitting.
func (c *AdaptPanel) progress() float64 { return 0.75 * c.attempt().Encoded }

func (c *AdaptPanel) caption() string {
	if c.state() == "running" {
		return c.say(cancel)
	}
	return c.say(adaptModel)
}

func (c *AdaptPanel) useCaption() string {
	if c.attempt().InUse {
		return c.say(inUse)
	}
	return c.say(useModel)
}

func (c *AdaptPanel) startOrCancel() {
	if c.state() == "running" {
		c.StopAdapting()
	} else {
		c.Adapt(c.Set)
	}
}

func (c *AdaptPanel) again() {
	c.Adapt(c.Set)
	c.focus(c.buttonID())
}

type figure struct {
	name          phrase
	before, after string
}

func (c *AdaptPanel) figures() []figure {
	points := func(f1 float64) string { return strconv.FormatFloat(100*f1, 'f', 1, 64) }
	before, after := c.attempt().Before, c.attempt().After
	return []figure{{macroF1, points(before.Macro), points(after.Macro)}, {microF1, points(before.Micro), points(after.Micro)}}
}

func (c *AdaptPanel) notes() []string {
	attempt, notes := c.attempt(), []string{c.say(scoresMeaning)}
	list := func(labels []string) string { return report.Shorten(strings.Join(labels, " / "), 200) }
	if attempt.Seen {
		notes = append(notes, c.say(alreadyLearned))
	}
	if len(attempt.Added) > 0 {
		notes = append(notes, c.say(labelsAdded, list(attempt.Added)))
	}
	if len(attempt.Dropped) > 0 {
		notes = append(notes, c.say(labelsDropped, list(attempt.Dropped)))
	}
	return notes
}
