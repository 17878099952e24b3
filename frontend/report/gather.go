package report

import "strings"

// These stand in for a label's index.
const (
	NoLabel  = -1 // of units that have none
	AnyLabel = -2 // in a filter that every unit passes
)

// Group is the sentences that share a label, in their order in the report.
type Group struct {
	Label     int
	Sentences []string
}

// Gather sorts the scored sentences under their labels. One with two labels appears under both,
// and those with none come last, so that nothing is dropped.
func (r *Report) Gather() []Group {
	under := make(map[int][]string)
	for _, unit := range r.Units {
		for _, label := range unit.Labels() {
			under[label] = append(under[label], unit.Text)
		}
		if unit.Scored() && len(unit.Labels()) == 0 {
			under[NoLabel] = append(under[NoLabel], unit.Text)
		}
	}
	var groups []Group
	add := func(label int) {
		if len(under[label]) > 0 {
			groups = append(groups, Group{label, under[label]})
		}
	}
	for label := range r.model.Labels {
		add(label)
	}
	add(NoLabel)
	return groups
}

// PlainText writes groups for the clipboard, each under the heading that its label is given.
func PlainText(groups []Group, heading func(label int) string) string {
	sections := make([]string, len(groups))
	for i, group := range groups {
		sections[i] = heading(group.Label) + "\n" + strings.Join(group.Sentences, "\n") + "\n"
	}
	return strings.Join(sections, "\n")
}
