// Package batch holds one file of many reports and their results. It runs in a worker of its own
// (see worker), so the page neither loads the spreadsheet code nor holds the rows.
package batch

import (
	"fmt"
	"io"
	"slices"

	"shiwake/frontend/batch/wire"
	"shiwake/frontend/report"
	"shiwake/shared/classifier"
	"shiwake/shared/sheet"
	"shiwake/shared/table"
)

// A chunk is one request to an engine: a fraction of a second, so that the cores finish together.
const (
	chunkRows  = 64
	chunkBytes = 4096
)

// Batch is a file that was read.
type Batch struct {
	options sheet.Options
	records []table.Record
	starts  []int                 // (chunks + 1): the first record of each
	results [][]classifier.Result // (chunks): nil until stored
	labels  map[string]int
	tally   wire.Tally
}

func newBatch(records []table.Record, options sheet.Options) *Batch {
	b := &Batch{options: options, records: records, starts: []int{0}, labels: map[string]int{}}
	size := 0
	for i, record := range records {
		size += len(record.Text)
		if end := i + 1; size >= chunkBytes || end-b.starts[len(b.starts)-1] == chunkRows || end == len(records) {
			b.starts, size = append(b.starts, end), 0
		}
	}
	b.results = make([][]classifier.Result, len(b.starts)-1)
	for i, label := range options.Labels {
		b.labels[label] = i
	}
	b.tally.Labelled = make([]int, len(options.Labels))
	return b
}

func (b *Batch) chunk(index int) []table.Record { return b.records[b.starts[index]:b.starts[index+1]] }

// Texts returns what is to be classified for one chunk.
func (b *Batch) Texts(chunk int) []string {
	var texts []string
	for _, record := range b.chunk(chunk) {
		texts = append(texts, record.Text)
	}
	return texts
}

// Store takes a chunk's results. After a cancel, a chunk may come twice; it counts once.
func (b *Batch) Store(chunk int, results []classifier.Result) wire.Tally {
	if b.results[chunk] != nil {
		return b.tally
	}
	b.results[chunk] = results
	b.tally.RowsDone += len(results)
	for i, record := range b.chunk(chunk) {
		for _, unit := range units(record, results[i]) {
			b.tally.Units++
			if len(unit.Labels) == 0 {
				b.tally.Unlabelled++
			}
			for _, label := range unit.Labels {
				b.tally.Labelled[b.labels[label]]++
			}
		}
	}
	return b.tally
}

// units returns a row's sentences, or the row itself for a document model. A blank row has none.
func units(record table.Record, result classifier.Result) []classifier.Sentence {
	if result.Sentences != nil || len(result.Scores) == 0 {
		return result.Sentences
	}
	return []classifier.Sentence{{Text: record.Text, Labels: result.Labels, Scores: result.Scores}}
}

const (
	longestListed = 300 // code points
	mostListed    = 20  // labels
)

// List returns count units from the first-th of those that pass filter: a label, report.NoLabel or report.AnyLabel.
func (b *Batch) List(filter, first, count int) []wire.Entry {
	var entries []wire.Entry
	for chunk, results := range b.results {
		for i, result := range results {
			record := b.chunk(chunk)[i]
			for _, unit := range units(record, result) {
				if !b.passes(filter, unit.Labels) {
					continue
				}
				if first--; first >= 0 {
					continue
				}
				if entries = append(entries, b.entry(record.Line, unit)); len(entries) == count {
					return entries
				}
			}
		}
	}
	return entries
}

func (b *Batch) passes(filter int, labels []string) bool {
	if filter < 0 {
		return filter == report.AnyLabel || len(labels) == 0
	}
	return slices.Contains(labels, b.options.Labels[filter])
}

func (b *Batch) entry(line int, unit classifier.Sentence) wire.Entry {
	entry := wire.Entry{Line: line, Text: report.Shorten(unit.Text, longestListed)}
	for _, label := range unit.Labels[:min(len(unit.Labels), mostListed)] {
		entry.Labels, entry.Scores = append(entry.Labels, b.labels[label]), append(entry.Scores, unit.Scores[label])
	}
	return entry
}

// Write writes every row with its result, as `trainer classify` does.
func (b *Batch) Write(out io.Writer, shape sheet.Shape, format sheet.Format) error {
	if b.tally.RowsDone < len(b.records) {
		return fmt.Errorf("only %d of %d rows are labelled", b.tally.RowsDone, len(b.records))
	}
	options := b.options
	options.Shape, options.Format = shape, format
	w, err := sheet.NewWriter(out, options)
	if err != nil {
		return err
	}
	defer w.Discard()
	for chunk, results := range b.results {
		for i, record := range b.chunk(chunk) {
			if err := w.Write(record, results[i]); err != nil {
				return err
			}
		}
	}
	return w.Close()
}
