// Package report holds the text being edited: its sentences, their scores and the user's corrections.
package report

import (
	"slices"
	"strings"

	"shiwake/shared/sentence"
)

// Report is a text cut into the units that get one prediction each.
type Report struct {
	Text  string
	Units []*Unit
	model *Model
}

// New returns an empty report to be labelled by model.
func New(model *Model) *Report { return &Report{model: model} }

// SetText splits a text and calls SetUnits.
func (r *Report) SetText(text string) { r.SetUnits(text, r.split(text)) }

// SetUnits replaces the text. Sentences that stay keep their scores and corrections, so a key press
// costs one prediction however long the report is.
func (r *Report) SetUnits(text string, spans []sentence.Span) {
	old := slices.Clone(r.Units) // a unit is set to nil here once it has a place in the new text
	unclaimed := make(map[string][]int, len(old))
	for i, unit := range old {
		unclaimed[unit.Text] = append(unclaimed[unit.Text], i)
	}
	units := make([]*Unit, len(spans))
	for i, span := range spans {
		if same := unclaimed[text[span.Start:span.End]]; len(same) > 0 {
			units[i], unclaimed[old[same[0]].Text] = old[same[0]], same[1:]
			old[same[0]] = nil
		}
	}
	for i, span := range spans {
		content := text[span.Start:span.End]
		if units[i] == nil {
			units[i] = &Unit{model: r.model}
			if i < len(old) && old[i] != nil && isEditOf(content, old[i].Text) {
				*units[i] = *old[i]
				units[i].Current = false
			}
		}
		units[i].Text, units[i].Span = content, span
	}
	r.Text, r.Units = text, units
	r.Place()
}

// Place adjusts the scores for where each sentence stands, as the classifier does when it splits a
// text itself. That takes every sentence's scores, so until they are in nothing changes.
func (r *Report) Place() {
	if !r.model.Places.Adjusts(len(r.Units)) {
		for _, unit := range r.Units {
			if unit.placed {
				unit.decide(unit.alone, false)
			}
		}
		return
	}
	scores := make([][]float32, len(r.Units))
	for i, unit := range r.Units {
		if scores[i] = slices.Clone(unit.alone); !unit.Scored() {
			return
		}
	}
	r.model.Places.Apply(scores)
	for i, unit := range r.Units {
		unit.decide(scores[i], true)
	}
}

func (r *Report) split(text string) []sentence.Span {
	if !r.model.WholeText {
		return sentence.Split(text)
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []sentence.Span{{End: len(text)}}
}

// isEditOf tells a sentence that was typed in from one that was replaced: most of it is unchanged.
func isEditOf(edited, original string) bool {
	shorter := min(len(edited), len(original))
	head, tail := 0, 0
	for head < shorter && edited[head] == original[head] {
		head++
	}
	for head+tail < shorter && edited[len(edited)-1-tail] == original[len(original)-1-tail] {
		tail++
	}
	return 3*(head+tail) >= 2*max(len(edited), len(original))
}

// Count returns how many units satisfy test.
func (r *Report) Count(test func(*Unit) bool) int {
	count := 0
	for _, unit := range r.Units {
		if test(unit) {
			count++
		}
	}
	return count
}

// At returns the index of the unit that a caret at this byte offset touches, or -1.
func (r *Report) At(offset int) int {
	after, _ := slices.BinarySearchFunc(r.Units, offset+1, func(u *Unit, start int) int { return u.Start - start })
	if after == 0 || offset > r.Units[after-1].End {
		return -1
	}
	return after - 1
}
