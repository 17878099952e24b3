package ui

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"shiwake/frontend/report"
)

// TextPane is the text area, over a copy of its text in which the sentences are marked.
type TextPane struct{ *View }

// The copy is rendered on every key, so it is left out beyond these sizes.
const (
	mostMarkedUnits = 250
	mostMarkedBytes = 30_000
)

// mark is a sentence, or what lies between two. Its tag hangs from its first character, the lead.
type mark struct {
	id              any // nil for none
	class           string
	lead, rest, tag string
}

func (c *TextPane) splits() bool { return c.Model != nil && !c.Model.WholeText && !c.TooLong }

func (c *TextPane) marked() bool {
	return c.splits() && !c.Outdated && len(c.Units()) <= mostMarkedUnits && len(c.Report.Text) <= mostMarkedBytes
}

func (c *TextPane) unmarkedForLength() bool { return c.splits() && !c.marked() }

func (c *TextPane) marks() []mark {
	if !c.marked() || c.tab != reportTab {
		return nil
	}
	var marks []mark
	text, end := c.Report.Text, 0
	for i, unit := range c.Units() {
		if unit.Start > end {
			marks = append(marks, mark{rest: text[end:unit.Start]})
		}
		_, lead := utf8.DecodeRuneInString(unit.Text)
		marks = append(marks, mark{
			id: "mark-" + strconv.Itoa(i), class: "mark " + c.unitClass(i),
			lead: unit.Text[:lead], rest: unit.Text[lead:], tag: c.tag(unit),
		})
		end = unit.End
	}
	// A last, empty line has no height without a character on it.
	return append(marks, mark{rest: text[end:] + "\u200b"})
}

func (c *TextPane) tag(unit *report.Unit) string {
	if !unit.Scored() {
		return ""
	}
	var words []string
	if unit.Unsure() {
		words = append(words, "?")
	}
	for _, label := range unit.Labels() {
		words = append(words, report.Shorten(c.labelName(label), 24))
		if !unit.Corrected() {
			words = append(words, percent(unit.Scores[label]))
		}
	}
	if unit.Corrected() {
		words = append(words, "✓")
	}
	return report.Shorten(strings.Join(words, " "), 80)
}

func (v *View) unitClass(index int) string {
	unit, first := v.Units()[index], report.NoLabel
	if labels := unit.Labels(); len(labels) > 0 {
		first = labels[0]
	}
	return hue(first) + when(!unit.Current, "waiting") + when(unit.Unsure(), "unsure") + when(index == v.Selected, "selected")
}

func (c *TextPane) replaceText(text string) {
	c.Page = 0
	c.afterRender(func() { c.document.ReplaceText(text) })
}

// SelectAt selects the sentence at the text area's caret.
func (v *View) SelectAt(caret int) {
	if v.Report == nil || v.Outdated {
		return
	}
	v.Select(v.Report.At(report.ByteOffset(v.Report.Text, caret)))
	row := "row-" + strconv.Itoa(v.Selected)
	v.afterRender(func() { v.document.Reveal(row, "results") })
}
