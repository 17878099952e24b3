package ui

import (
	"cmp"
	"slices"

	"shiwake/frontend/app"
	"shiwake/frontend/report"
)

// FileResults is the chart of label counts, whose bars filter the list of results beside it.
type FileResults struct {
	*View
	bars []bar
	note string
}

type bar struct {
	label, count int
	name         string
}

// Compute is called by vugu before each build.
func (c *FileResults) Compute() {
	counts, labels := c.Job.Labelled, c.Model.All()
	if c.searchable() {
		slices.SortFunc(labels, func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) })
	}
	shown, hidden := c.narrow(labels, func(label int) bool { return label == c.Job.Filter })
	c.bars, c.note = nil, c.remainder(len(shown), hidden)
	add := func(label, count int) { c.bars = append(c.bars, bar{label, count, c.filterName(label)}) }
	add(report.AnyLabel, c.Job.Units)
	for _, label := range shown {
		add(label, counts[label])
	}
	if c.Job.Unlabelled > 0 {
		add(report.NoLabel, c.Job.Unlabelled)
	}
}

func (c *FileResults) filterName(label int) string {
	if label == report.AnyLabel {
		return c.say(everything)
	}
	return c.labelName(label)
}

func (c *FileResults) paged() bool { return c.Job.Matching() > app.PageSize }
