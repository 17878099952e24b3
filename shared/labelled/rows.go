// Package labelled holds labelled rows, and works out their labels and unit. It stands apart from
// package table so that the page can fit a head without linking the spreadsheet code.
package labelled

import (
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/shared/sentence"
)

// Row is one labelled text.
type Row struct {
	Text   string
	Labels []string // empty for an explicit negative
	Doc    string   // consecutive rows with the same non-empty Doc are one report
	Line   int      // the line, or the row of a sheet, on which it starts, from 1
}

// Texts returns each row's text.
func Texts(rows []Row) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row.Text
	}
	return texts
}

// Docs returns each row's report.
func Docs(rows []Row) []string {
	docs := make([]string, len(rows))
	for i, row := range rows {
		docs[i] = row.Doc
	}
	return docs
}

// AllLabelled reports whether every row has a label.
func AllLabelled(rows []Row) bool {
	return !slices.ContainsFunc(rows, func(row Row) bool { return len(row.Labels) == 0 })
}

// Unit is Sentence where nearly every row is one sentence.
func Unit(rows []Row) modelfile.Unit {
	const nearlyAll = 0.9
	single := len(rows) // at most
	for _, row := range rows {
		if len(sentence.Split(row.Text)) > 1 {
			single--
		}
		if float64(single) < nearlyAll*float64(len(rows)) {
			return modelfile.Document
		}
	}
	return modelfile.Sentence
}
