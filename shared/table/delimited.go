package table

import (
	"errors"
	"io"
	"slices"
	"strings"
)

// delimited splits CSV and its relatives into cells. encoding/csv does not fit typed files: when
// strict it refuses `a 5" pipe`, and with LazyQuotes an open quote swallows the rows below it.
type delimited struct {
	lines     lineReader
	separator string // one byte
	at        place  // of the row being read
	width     int    // of the last row
}

// noSeparator is the separator of a file with one column, whose commas are text.
const noSeparator = "\n"

func newDelimited(file string, source fragments, separator string) *delimited {
	return &delimited{lines: lineReader{file: file, source: source}, separator: separator}
}

func (d *delimited) next() (row, error) {
	rest, err := d.lines.next()
	if err != nil {
		return row{}, err
	}
	d.at = place{row: d.at.row + 1, line: d.lines.count}
	cells := make([]string, 0, d.width)
	for more := true; more; {
		if len(cells) == MaxColumns {
			return row{}, tooManyColumns(d.lines.file, d.at)
		}
		var cell string
		switch {
		case len(rest) > 1 && rest[1] == d.separator[0] && rest[0] >= '0' && rest[0] <= '9': // tables of ticks have millions
			cell, rest = rest[:1], rest[2:]
		case strings.HasPrefix(strings.TrimLeft(rest, " "), `"`):
			if cell, rest, more, err = d.quotedCell(rest); err != nil {
				return row{}, err
			}
		default:
			cell, rest, more = strings.Cut(rest, d.separator)
		}
		cells = append(cells, unguard(cell))
	}
	d.width = len(cells)
	return row{cells: cells, at: d.at}, nil
}

// quotedCell reads the cell that opens a quote at the start of line. It returns what follows the
// next separator, and whether there is one.
func (d *delimited) quotedCell(line string) (cell, rest string, more bool, err error) {
	var above []string // the cell's finished lines
	_, inside, _ := strings.Cut(line, `"`)
	end := closingQuote(inside)
	for size := 0; end < 0; end = closingQuote(inside) {
		if size += len(inside) + 1; size > MaxRowBytes {
			return "", "", false, rowTooLong(d.lines.file, d.at)
		}
		above = append(above, inside)
		if inside, err = d.lines.next(); errors.Is(err, io.EOF) {
			return "", "", false, d.openQuote(line)
		} else if err != nil {
			return "", "", false, err
		}
	}
	after, rest, more := strings.Cut(inside[end+1:], d.separator)
	switch {
	case blank(after):
		return strings.ReplaceAll(strings.Join(append(above, inside[:end]), "\n"), `""`, `"`), rest, more, nil
	case len(above) == 0: // `"Stop" was pressed`: the quotes belong to the text
		return `"` + inside[:end+1] + after, rest, more, nil
	}
	return "", "", false, d.openQuote(line)
}

func (d *delimited) openQuote(cell string) error {
	return errorAt(d.lines.file, d.at, "the quote that opens %s is not closed at the end of its cell; close it or remove it", excerpt(cell, 30))
}

// closingQuote is the index of the first quote that is not doubled, or -1.
func closingQuote(s string) int {
	for from := 0; ; from += 2 {
		i := strings.IndexByte(s[from:], '"')
		if i < 0 {
			return -1
		}
		if from += i; !strings.HasPrefix(s[from+1:], `"`) {
			return from
		}
	}
}

// dialect is how the start of a file looks when it is split at one separator.
type dialect struct {
	separator string
	header    []string // nil if there is none
	even      int      // rows below the header with as many cells as it has, if that is two or more
	rows      int      // rows below the header
	evidence  int      // how much the header's names say
}

// chooseDialect picks the separator under which the header has the best known names and the rows
// are most even.
func chooseDialect(head []string, named Columns) dialect {
	var best dialect
	for i, separator := range []string{"\t", ",", ";", "|"} {
		d := tryDialect(head, separator, named)
		if i == 0 || slices.Compare([]int{d.evidence, d.even}, []int{best.evidence, best.even}) > 0 {
			best = d
		}
	}
	if best.even == 0 && len(best.header) < 2 {
		best.separator = noSeparator
	}
	return best
}

func tryDialect(head []string, separator string, named Columns) dialect {
	// The head may end inside a cell, and a real fault is reported when the file is read.
	rows, _, _ := peek(filledRows(newDelimited("", replay(head, nil), separator).next), row.size)
	d := dialect{separator: separator}
	if len(rows) == 0 {
		return d
	}
	d.header, rows = findHeader(rows, named)
	d.evidence, d.rows = evidence(d.header, named), len(rows)
	width := len(d.header)
	if d.header == nil {
		width = len(rows[0].cells)
	}
	for _, r := range rows {
		if width > 1 && len(r.cells) >= width && filled(r.cells[width:]) == 0 {
			d.even++
		}
	}
	if d.header == nil && d.even < d.rows { // lines of prose, some with commas
		d.even = 0
	}
	return d
}

// isTable reports whether a file whose name does not tell is a table and not prose.
func (d dialect) isTable() bool {
	if len(d.header) < 2 {
		return false
	}
	text, labels := textNames.bestRank(d.header), labelNames.bestRank(d.header)
	if text > unknown && labels >= usual {
		return true
	}
	even := d.rows > 0 && d.even*10 >= d.rows*9
	return even && (text >= usual || text == likely && d.separator == "\t")
}
