package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vugu/vugu"

	"shiwake/frontend/app"
	"shiwake/frontend/report"
)

// SentenceList shows a page of sentences, each with its labels as switches.
type SentenceList struct{ *View }

type row struct {
	*report.Unit
	index int
	entry bool // the one row that Tab stops in; the arrow keys reach the others
}

func (c *SentenceList) rows() []row {
	first := c.Page * app.PageSize
	var rows []row
	for i := first; i < min(first+app.PageSize, len(c.Units())); i++ {
		rows = append(rows, row{c.Units()[i], i, i == max(c.Selected, first)})
	}
	return rows
}

func (c *SentenceList) offered(unit *report.Unit) []int {
	if few := c.fewLabels(); few != nil && unit.Scored() {
		return few
	}
	return unit.Labels()[:min(len(unit.Labels()), 2*mostPills)]
}

// verdict is what a screen reader says after the sentence.
func (c *SentenceList) verdict(unit *report.Unit) string {
	var parts []string
	for _, label := range unit.Labels() {
		parts = append(parts, c.labelName(label)+" "+percent(unit.Scores[label]))
	}
	switch {
	case unit.Unsure():
		parts = append(parts, c.say(unsure))
	case unit.Corrected():
		parts = append(parts, c.say(corrected))
	}
	return strings.Join(parts, ", ")
}

type piece struct{ text, class string }

// pieces cuts the selected sentence around the words that speak most for the label explained.
func (c *SentenceList) pieces(index int) []piece {
	text := shorten(c.Units()[index].Text)
	if index != c.Selected || c.Explanation == nil {
		return []piece{{text: text}}
	}
	strongest := c.strongest()
	points, end := []rune(text), 0
	var pieces []piece
	for _, word := range c.Explanation.Words {
		if slices.Contains(strongest, word) && word.End <= len(points) {
			pieces = append(pieces, piece{text: string(points[end:word.Start])}, piece{word.Text, "reason " + hue(c.Explanation.Label)})
			end = word.End
		}
	}
	return append(pieces, piece{text: string(points[end:])})
}

func (v *View) pick(unit *report.Unit, label int, alone bool) {
	v.Correct(unit, func(u *report.Unit) {
		if alone {
			u.Correct([]int{label})
		} else {
			u.Toggle(label)
		}
	})
}

func (c *SentenceList) undo(index int) {
	c.Correct(c.Units()[index], (*report.Unit).Revert)
	c.focus("sentence-" + strconv.Itoa(index))
}

func (c *SentenceList) toggle(index int) {
	if index == c.Selected {
		c.Select(-1)
	} else {
		c.moveTo(index)
	}
}

func (c *SentenceList) moveTo(index int) {
	c.Select(min(max(index, 0), len(c.Units())-1))
	number := strconv.Itoa(c.Selected)
	c.focus("sentence-" + number)
	c.afterRender(func() {
		c.document.Reveal("row-"+number, "results")
		c.document.Reveal("mark-"+number, "paper")
	})
}

func (c *SentenceList) press(event vugu.DOMEvent) {
	at := event.JSEventTarget().Get("dataset").Get("unit")
	if !at.Truthy() || event.PropBool("ctrlKey") || event.PropBool("metaKey") || event.PropBool("altKey") {
		return
	}
	// The key's place, not its character, which Shift and the IME change.
	if index, err := strconv.Atoi(at.String()); err == nil && c.handleKey(index, event.PropString("code"), event.PropBool("shiftKey")) {
		event.PreventDefault()
	}
}

func (c *SentenceList) handleKey(index int, code string, shift bool) (handled bool) {
	units := c.Units()
	switch code {
	case "ArrowDown":
		c.moveTo(index + 1)
	case "ArrowUp":
		c.moveTo(index - 1)
	case "Home":
		c.moveTo(0)
	case "End":
		c.moveTo(len(units) - 1)
	case "Backspace":
		c.undo(index)
	case "KeyU":
		for step := 1; step <= len(units); step++ {
			if next := (index + step) % len(units); units[next].Unsure() {
				c.moveTo(next)
				break
			}
		}
	default:
		labels := c.fewLabels()
		if labels == nil && index == c.Selected {
			labels, _ = c.ranked()
		}
		digit, err := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(code, "Digit"), "Numpad"))
		if err != nil || digit < 1 || digit > len(labels) {
			return false
		}
		c.pick(units[index], labels[digit-1], shift)
	}
	return true
}
