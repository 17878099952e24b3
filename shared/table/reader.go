package table

import (
	"encoding/json/jsontext"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// Record is a row that needs no labels.
type Record struct {
	Text  string // as it is in the file; may be blank
	Doc   string // the report id, carried down from the last row that gave one
	Line  int
	Cells []string // every column, in the header's order; longer than it if cells lie beyond it

	kinds []jsontext.Kind
}

// IsJSON reports whether cell c spells a JSON value other than a string. It is empty for null.
func (r Record) IsJSON(c int) bool {
	kind := row{kinds: r.kinds}.kind(c)
	return kind != 0 && kind != '"'
}

// Lacks reports whether the record is a JSON row without the key of column c.
func (r Record) Lacks(c int) bool { return r.kinds != nil && row{kinds: r.kinds}.kind(c) == 0 }

// Reader streams the rows of a file in constant memory.
type Reader struct {
	grid      *grid
	text, doc int
	lastDoc   string
}

// Open reads the start of a file and chooses its columns. The name gives the format, where the
// content does not, and appears in messages. A plain text file is one record.
func Open(name string, r io.Reader, named Columns) (*Reader, error) {
	return open(name, r, named, false)
}

// OpenLines makes a record of each line of a text file that is not blank.
func OpenLines(name string, r io.Reader) *Reader {
	lines := lineReader{file: name, source: decode(name, r)}
	next := func() (row, error) {
		line, err := lines.next()
		return row{cells: []string{line}, at: place{line: lines.count}}, err
	}
	return &Reader{grid: proseGrid(name, filledRows(next)), doc: absent}
}

func open(name string, r io.Reader, named Columns, wantTable bool) (*Reader, error) {
	g, err := openGrid(name, r, named, wantTable)
	if err != nil {
		return nil, err
	}
	reader := &Reader{grid: g, text: absent, doc: absent}
	if len(g.header()) == 0 || g.plain {
		reader.text = len(g.header()) - 1
		return reader, nil
	}
	if reader.text, err = g.textColumn(named); err == nil {
		reader.doc, err = g.docColumn(named, reader.text)
	}
	if err != nil {
		g.release()
		return nil, err
	}
	return reader, nil
}

// Header returns the columns' names, with a letter for each column that has none. In JSON it grows
// when a row brings a new key.
func (r *Reader) Header() []string {
	return r.grid.names(r.grid.columnsWhere(func(int) bool { return true }))
}

// Columns returns the sheet and the columns that are read.
func (r *Reader) Columns() Columns {
	return Columns{Text: r.grid.name(r.text), Doc: r.grid.name(r.doc), Sheet: r.grid.sheet}
}

// Plain reports whether the file is plain text, whose only column is "text".
func (r *Reader) Plain() bool { return r.grid.plain }

// Next returns the next row that is not empty, or io.EOF.
func (r *Reader) Next() (Record, error) {
	next, doc, err := r.next()
	if err != nil {
		return Record{}, err
	}
	cells, columns := next.cells, len(r.grid.header())
	if len(cells) < columns {
		cells = append(cells, make([]string, columns-len(cells))...)
	} else if filled(cells[columns:]) == 0 {
		cells = cells[:columns]
	}
	return Record{Text: next.cell(r.text), Doc: doc, Line: next.at.number(), Cells: cells, kinds: next.kinds}, nil
}

func (r *Reader) next() (next row, doc string, err error) {
	g := r.grid
	if next, err = g.next(); err != nil {
		return next, "", err
	}
	if kind := next.kind(r.text); g.json && (kind == 0 || kind == '[' || kind == '{') {
		return next, "", errorAt(g.file, next.at, "this row has no string %q; add one, or name another key with --%s", g.name(max(r.text, 0)), textOption)
	}
	if g.json && r.doc == absent { // the key may first come below the rows that were sampled
		r.doc = slices.Index(g.header(), "doc")
	}
	// A sheet gives the id once, in the first row or in merged cells, or repeats it with a ditto mark.
	switch id := trim(next.cell(r.doc)); {
	case id == r.lastDoc:
	case g.json:
		r.lastDoc = id
	case id != "" && id != "〃" && id != "同上":
		r.lastDoc = strings.Clone(width.Fold.String(id))
	}
	return next, r.lastDoc, nil
}

// Close frees what a workbook holds. It does not close the io.Reader.
func (r *Reader) Close() { r.grid.release() }
