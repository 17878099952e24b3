package sheet

import (
	"slices"
	"strings"

	"shiwake/shared/classifier"
	"shiwake/shared/table"
)

// reportRows writes a row for each report, with its sentences gathered under their labels.
// A document gets a tick under each of its labels.
type reportRows struct {
	file   file
	unit   Unit
	width  int
	text   int            // column of the input, or -1
	column map[string]int // of each label, within gathered

	// The report in hand. Where the input has a row for each sentence, it spans several rows.
	open     bool
	doc      string
	original [][]string // (columns, values)
	gathered [][]string // (labels and then no label, sentences)
}

func newReportRows(f file, o Options) (*reportRows, error) {
	r := &reportRows{file: f, unit: o.Unit, width: len(o.Header), text: slices.Index(o.Header, o.Columns.Text), column: map[string]int{}}
	added := slices.Clone(o.Labels)
	if o.Unit != Documents {
		added = append(added, "(no label)")
	}
	for i, label := range o.Labels {
		r.column[label] = i
		if slices.Contains(o.Header, label) {
			added[i] = renamed(label, " (predicted)", o.Header)
		}
	}
	r.gathered = make([][]string, len(added))
	return r, f.write(values(slices.Concat(o.Header, added)))
}

func (r *reportRows) write(record table.Record, result classifier.Result) error {
	if r.unit != Sentences || record.Doc == "" || record.Doc != r.doc {
		if err := r.finish(); err != nil {
			return err
		}
	}
	r.open, r.doc = true, record.Doc
	for c, cell := range record.Cells {
		if c == len(r.original) {
			r.original = append(r.original, nil)
		}
		kept := r.original[c]
		if cell != "" && (c == r.text || len(kept) == 0 || kept[len(kept)-1] != cell) {
			r.original[c] = append(kept, cell)
		}
	}
	switch r.unit {
	case Split:
		for _, sentence := range result.Sentences {
			r.gather(sentence.Text, sentence.Labels)
		}
	case Sentences:
		r.gather(record.Text, result.Labels)
	case Documents:
		r.gather("✓", result.Labels)
	}
	return nil
}

func (r *reportRows) gather(sentence string, labels []string) {
	for _, label := range labels {
		c := r.column[label]
		r.gathered[c] = append(r.gathered[c], sentence)
	}
	if len(labels) == 0 && r.unit != Documents && sentence != "" {
		last := len(r.gathered) - 1
		r.gathered[last] = append(r.gathered[last], sentence)
	}
}

// finish writes the report in hand.
func (r *reportRows) finish() error {
	if !r.open {
		return nil
	}
	cells := around(joinLines(r.original), r.width, values(joinLines(r.gathered)))
	r.open, r.original = false, nil
	clear(r.gathered)
	return r.file.write(cells)
}

func joinLines(columns [][]string) []string {
	cells := make([]string, len(columns))
	for c, lines := range columns {
		cells[c] = strings.Join(lines, "\n")
	}
	return cells
}
