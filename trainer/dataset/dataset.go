// Package dataset reads labelled rows, and unlabelled text, and sets dev rows aside.
package dataset

import (
	"fmt"
	"io"
	"os"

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
