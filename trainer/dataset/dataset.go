// Package dataset reads labelled rows, and works out their labels, unit and dev split.
package dataset

import (
	"fmt"
	"io"
	"os"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/shared/sentence"
	"shiwake/shared/table"
)

// Read returns the labelled rows of a file, and tells log which columns it took.
func Read(path string, named table.Columns, log io.Writer) ([]table.Row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, chosen, err := table.ReadLabelled(path, file, named)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s has no rows", path)
	}
	fmt.Fprintf(log, "%s: %d rows (%v)\n", path, len(rows), chosen)
	return rows, nil
}

// Texts returns each row's text.
func Texts(rows []table.Row) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row.Text
	}
	return texts
}

// Docs returns each row's report.
func Docs(rows []table.Row) []string {
	docs := make([]string, len(rows))
	for i, row := range rows {
		docs[i] = row.Doc
	}
	return docs
}

// AllLabelled reports whether every row has a label.
func AllLabelled(rows []table.Row) bool {
	return !slices.ContainsFunc(rows, func(row table.Row) bool { return len(row.Labels) == 0 })
}

// Unit is Sentence where nearly every row is one sentence.
func Unit(rows []table.Row) modelfile.Unit {
	const nearlyAll = 0.9
	single := 0
	for _, row := range rows {
		if len(sentence.Split(row.Text)) <= 1 {
			single++
		}
	}
	if float64(single) >= nearlyAll*float64(len(rows)) {
		return modelfile.Sentence
	}
	return modelfile.Document
}
