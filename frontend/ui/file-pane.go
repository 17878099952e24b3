package ui

import (
	"slices"

	"shiwake/frontend/batch/wire"
)

// FilePane takes a file of many reports from the drop to the download.
type FilePane struct{ *View }

func (c *FilePane) state() string {
	switch job := c.Job; {
	case job.Failure != nil:
		return "failed"
	case job.Reading:
		return "reading"
	case job.Unclear:
		return "unclear"
	case job.Done():
		return "done"
	case job.Cancelled:
		return "cancelled"
	}
	return "running"
}

// status is read aloud when it changes, so it leaves the running count to the progress bar.
func (c *FilePane) status() string {
	if c.Job.Saving {
		return c.say(writingFile)
	}
	if c.Job.Done() {
		return c.say(finished, c.count(rowCount, c.Job.Rows))
	}
	return c.say(map[string]phrase{"reading": readingFile, "unclear": pleaseChoose, "cancelled": cancelled, "running": labelling}[c.state()])
}

func (c *FilePane) close() {
	c.CloseFile()
	c.focus("choose-file")
}

func (c *FilePane) again() {
	c.Reread(c.Job.Layout)
	c.focus("file-name")
}

// setting is a drop-down list that reads the file again in another way.
type setting struct {
	id      string
	name    phrase
	options []string
	chosen  int
	choose  func(option int)
}

func (c *FilePane) settings() []setting {
	var settings []setting
	offer := func(id string, name phrase, values []string, current string, caption func(string) string, layout func(string) wire.Layout) {
		if !slices.Contains(values, current) {
			values, current = append([]string{""}, values...), ""
		}
		s := setting{id: id, name: name, chosen: slices.Index(values, current), choose: func(i int) { c.Reread(layout(values[i])) }}
		for _, value := range values {
			if value == "" {
				s.options = append(s.options, c.say(chooseOne))
			} else {
				s.options = append(s.options, caption(value))
			}
		}
		settings = append(settings, s)
	}
	job := c.Job
	if len(job.Sheets) > 1 {
		offer("sheet", sheetName, job.Sheets, job.Sheet, shorten, func(name string) wire.Layout { return wire.Layout{Sheet: name} })
	}
	if len(job.Columns) > 0 {
		offer("column", columnName, job.Columns, job.Column, shorten, func(name string) wire.Layout { return wire.Layout{Sheet: job.Sheet, Column: name, Doc: job.Doc} })
	}
	if len(job.Docs) > 0 {
		offer("doc", docName, job.Docs, job.Doc, shorten, func(name string) wire.Layout { return wire.Layout{Sheet: job.Sheet, Column: job.Column, Doc: name} })
	}
	if job.Breaks != "" {
		offer("breaks", breaksName, []string{wire.AtLines, wire.AtBlankLines, wire.Nowhere}, job.Breaks,
			func(breaks string) string { return c.say(breakNames[breaks]) }, func(breaks string) wire.Layout { return wire.Layout{Breaks: breaks} })
	}
	return settings
}

var formats = []struct{ name, extension string }{{"Excel", "xlsx"}, {"CSV", "csv"}}

type shape struct {
	shape     string
	name, use phrase
}

func (c *FilePane) shapes() []shape {
	if c.wholeText() {
		return []shape{{"report", perReport, withTags}}
	}
	return []shape{{"report", perReport, toRead}, {"sentence", perSentence, toRetrain}}
}
