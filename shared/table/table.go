// Package table reads users' data files, the same way for every command and for the page.
package table

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Row is one labelled text.
type Row struct {
	Text   string
	Labels []string
	Doc    string // consecutive rows with the same non-empty Doc are one report
	Line   int    // where the row starts in its file, from 1
}

// Columns names the columns that hold each part of a row. An empty name is recognised from the file.
type Columns struct{ Text, Labels, Doc string }

// ReadLabelled reads every row of a JSON Lines or CSV file.
func ReadLabelled(name string, r io.Reader, named Columns) (rows []Row, chosen Columns, err error) {
	chosen = Columns{"text", "labels", "doc"}
	if strings.HasSuffix(name, ".csv") {
		records, err := csv.NewReader(r).ReadAll()
		if err != nil || len(records) == 0 {
			return nil, chosen, fmt.Errorf("%s: not a CSV table", name)
		}
		text, labels := slices.Index(records[0], "text"), slices.Index(records[0], "labels")
		if text < 0 || labels < 0 {
			return nil, chosen, fmt.Errorf("%s: needs the columns text and labels", name)
		}
		for i, cells := range records[1:] {
			rows = append(rows, Row{Text: cells[text], Labels: strings.Split(cells[labels], ","), Line: i + 2})
		}
		return rows, chosen, nil
	}
	for d := json.NewDecoder(bufio.NewReader(r)); ; {
		row := Row{Line: len(rows) + 1}
		if err := d.Decode(&row); errors.Is(err, io.EOF) {
			return rows, chosen, nil
		} else if err != nil {
			return nil, chosen, fmt.Errorf("%s, line %d: %w", name, row.Line, err)
		}
		rows = append(rows, row)
	}
}
