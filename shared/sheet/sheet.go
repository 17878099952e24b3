// Package sheet writes results as CSV or XLSX, for the command line and the page alike.
//
// Files open properly in Japanese Excel, keep every column of the input, and have no cell that
// runs as a formula.
package sheet

import (
	"fmt"
	"io"
	"slices"

	"shiwake/shared/classifier"
	"shiwake/shared/table"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

// Shape is what a row of the output stands for.
type Shape string

// The shapes.
const (
	BySentence Shape = "sentence" // table.ReadLabelled reads it back
	ByReport   Shape = "report"   // with one column for each label
)

// Unit is how the input was classified.
type Unit int

// The units.
const (
	Split     Unit = iota // each row was split into sentences
	Sentences             // each row is one sentence
	Documents             // each row was read whole by a document model
)

// Options describes the input and the wanted output.
type Options struct {
	Format    Format
	Shape     Shape
	Header    []string      // of the input
	Columns   table.Columns // those of the input that hold the text and the report id
	Labels    []string      // all of the model's
	Unit      Unit
	AllScores bool // the results have every label's score
}

// Writer writes results one by one, in constant memory.
type Writer struct {
	file  file
	shape shape
}

// file takes rows whose cells are strings or float64s.
type file interface {
	write(cells []any) error
	finish() error
	release()
}

// shape turns results into the rows of a file.
type shape interface {
	write(record table.Record, result classifier.Result) error
	finish() error
}

// NewWriter starts a file. Call Close to complete it, or Discard to give it up.
func NewWriter(out io.Writer, o Options) (w *Writer, err error) {
	w = &Writer{}
	switch o.Format {
	case CSV:
		w.file = newCSVFile(out)
	case XLSX:
		w.file = newXLSXFile(out)
	default:
		return nil, fmt.Errorf("unknown format %q", o.Format)
	}
	switch o.Shape {
	case BySentence:
		w.shape, err = newSentenceRows(w.file, o)
	case ByReport:
		w.shape, err = newReportRows(w.file, o)
	default:
		err = fmt.Errorf("unknown shape %q", o.Shape)
	}
	if err != nil {
		w.Discard()
		return nil, err
	}
	return w, nil
}

// Write adds the result for the next row of the input.
func (w *Writer) Write(record table.Record, result classifier.Result) error {
	return w.shape.write(record, result)
}

// Close completes the file. It does not close the io.Writer.
func (w *Writer) Close() error {
	defer w.Discard()
	if err := w.shape.finish(); err != nil {
		return err
	}
	return w.file.finish()
}

// Discard gives the file up, and removes the temporary file that holds a large sheet. It may follow Close.
func (w *Writer) Discard() { w.file.release() }

// Original names a column of the input so that it cannot be taken for one that is added.
func Original(name string, header, added []string) string {
	if !slices.ContainsFunc(added, func(other string) bool { return table.SameColumn(name, other) }) {
		return name
	}
	return renamed(name, " (original)", header)
}

func renamed(name, suffix string, taken []string) string {
	for name += suffix; slices.Contains(taken, name); {
		name += suffix
	}
	return name
}

// around puts the added cells after the input's columns, and before any cells beyond its header.
func around(original []string, width int, added []any) []any {
	cells := make([]any, max(width, len(original)))
	for c := range cells {
		if cells[c] = ""; c < len(original) {
			cells[c] = original[c]
		}
	}
	return slices.Insert(cells, width, added...)
}

func values(cells []string) []any { return around(cells, 0, nil) }
