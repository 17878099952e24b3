package table

import (
	"fmt"
	"strconv"
	"strings"
)

// The command-line options that settle a ChoiceError.
const (
	textOption   = "text-column"
	labelsOption = "labels-column"
	docOption    = "doc-column"
	sheetOption  = "sheet"
)

// ChoiceError says that the user has to name a column or a sheet.
type ChoiceError struct {
	File    string
	Cause   string
	Option  string // "text-column", "labels-column", "doc-column" or "sheet"
	Choices []string
}

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("%s: %s; choose from %s with --%s", e.File, e.Cause, quoted(e.Choices), e.Option)
}

// place is where a row starts. A spreadsheet counts rows and an editor counts lines, which differ
// below a cell with a line break. Either is 0 where it does not apply.
type place struct{ row, line int }

func (p place) String() string {
	switch {
	case p.row == 0:
		return fmt.Sprintf("line %d", p.line)
	case p.line == 0 || p.line == p.row:
		return fmt.Sprintf("row %d", p.row)
	}
	return fmt.Sprintf("row %d (line %d)", p.row, p.line)
}

// number is the line, or the row where there are no lines.
func (p place) number() int { return max(p.row, p.line) }

func errorAt(file string, at place, format string, args ...any) error {
	return fmt.Errorf("%s, %s: %s", file, at, fmt.Sprintf(format, args...))
}

func rowTooLong(file string, at place) error {
	return errorAt(file, at, "this text or row is over the limit of %d MiB; divide it, or check for a quote that is never closed", MaxRowBytes>>20)
}

func tooManyColumns(file string, at place) error {
	return errorAt(file, at, "more than %d columns; remove those that are not needed", MaxColumns)
}

// excerpt shortens s to n characters on one line.
func excerpt(s string, n int) string {
	for i := range s {
		if n--; n < 0 {
			s = s[:i] + "…"
			break
		}
	}
	return strings.Join(strings.Fields(s), " ")
}

func quoted(names []string) string {
	const most = 30
	var parts []string
	for _, name := range names[:min(len(names), most)] {
		parts = append(parts, strconv.Quote(excerpt(name, 40)))
	}
	if len(names) > most {
		parts = append(parts, fmt.Sprintf("%d more", len(names)-most))
	}
	return strings.Join(parts, ", ")
}
