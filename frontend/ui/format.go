package ui

import (
	"fmt"
	"strconv"
	"strings"

	"shiwake/frontend/report"
)

// longestShown is the most code points of one sentence that a list shows.
const longestShown = 1000

// hues is the number of label styles in labels.css.
const hues = 8

// say returns a phrase in the page's language.
func (v *View) say(p phrase, args ...any) string {
	text := p.english
	if v.japanese {
		text = p.japanese
	}
	for i, arg := range args {
		if n, isCount := arg.(int); isCount {
			args[i] = grouped(n)
		}
	}
	return fmt.Sprintf(text, args...)
}

// count is say for a phrase whose English is "singular|plural".
func (v *View) count(p phrase, n int) string {
	one, many, _ := strings.Cut(p.english, "|")
	if p.english = many; n == 1 {
		p.english = one
	}
	return v.say(p, n)
}

func (v *View) labelName(label int) string {
	if label == report.NoLabel {
		return v.say(noLabel)
	}
	return v.Model.Labels[label]
}

func hue(label int) string {
	if label < 0 {
		return "hue-none"
	}
	return "hue-" + strconv.Itoa(label%hues)
}

func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func percent(score float32) string { return strconv.Itoa(int(100*score+0.5)) + "%" }

// width is the style of a bar. It is set as a property, since the policy forbids style attributes.
func width(fraction float64) string { return fmt.Sprintf("width:%.1f%%", 100*fraction) }

// aria spells a state for an ARIA attribute; vugu would leave out a false one.
func aria(state bool) string { return strconv.FormatBool(state) }

// when returns an extra class.
func when(condition bool, class string) string {
	if condition {
		return " " + class
	}
	return ""
}

func tabStop(reachable bool) int {
	if reachable {
		return 0
	}
	return -1
}

func shorten(text string) string { return report.Shorten(text, longestShown) }
