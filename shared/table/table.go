// Package table reads users' data files, the same way for every command and for the page.
//
// It takes CSV, TSV, XLSX, JSON Lines, a JSON array and plain text, finds the header under any
// title rows, and recognises the columns that hold the text, the labels and the report id. Where
// a file can be read in two ways it returns an error that names the row and the remedy.
//
// [ReadLabelled] reads rows to train or evaluate on. [Open] streams rows that need no labels.
package table

import (
	"fmt"
	"strings"

	"shiwake/shared/labelled"
)

// Input past these limits is refused.
const (
	MaxRows             = 2_000_000 // labelled rows in a file; Open streams any number
	MaxLabels           = 10_000    // different labels in a file
	MaxLabelLength      = 200       // characters
	MaxColumns          = 16_384    // as in Excel
	MaxRowBytes         = 16 << 20  // one row, or one plain text file
	MaxWorkbookBytes    = 256 << 20 // an XLSX file as it is on disk
	MaxUnpackedWorkbook = 1 << 30   // the same file unzipped
)

// Row is what ReadLabelled reads.
type Row = labelled.Row

// Columns says where each part of a row is. An empty name is recognised from the file.
// A column without a name goes by its letter.
type Columns struct {
	Text   string
	Labels string // one column, or several with commas between them
	Doc    string
	Sheet  string // of an XLSX file
}

// String describes the choice for the user.
func (c Columns) String() string {
	var parts []string
	for _, part := range [][2]string{{"sheet", c.Sheet}, {"text", c.Text}, {"labels", c.Labels}, {"report id", c.Doc}} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s: %s", part[0], excerpt(part[1], 100)))
		}
	}
	return strings.Join(parts, "; ")
}
