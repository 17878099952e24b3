package table

import (
	"encoding/json/jsontext"
	"slices"
	"strings"
	"unicode"
)

// row is a row of any format, as it is in the file.
type row struct {
	cells []string
	kinds []jsontext.Kind // of each cell, in JSON only; 0 where the key is absent
	at    place
}

func (r row) cell(c int) string {
	if c < 0 || c >= len(r.cells) {
		return ""
	}
	return r.cells[c]
}

func (r row) kind(c int) jsontext.Kind {
	if c < 0 || c >= len(r.kinds) {
		return 0
	}
	return r.kinds[c]
}

func (r row) size() (bytes int) {
	for _, cell := range r.cells {
		bytes += len(cell) + 1
	}
	return bytes
}

// grid is a file of any format as a header and the rows below it.
type grid struct {
	file   string
	sheet  string
	header func() []string // grows when a JSON row brings a new key
	sample []row           // the first rows, which next yields too
	next   func() (row, error)
	merges func() []merge // nil but for a workbook; for after the last row
	close  func()         // likewise
	json   bool
	plain  bool // prose, not a table
}

// newGrid finds the header among a spreadsheet's rows.
func newGrid(file string, next func() (row, error), named Columns) (*grid, error) {
	head, all, err := peek(filledRows(next), row.size)
	if err != nil {
		return nil, err
	}
	header, sample := findHeader(head, named)
	for range len(head) - len(sample) {
		_, _ = all() // titles and the header, which peek has already read
	}
	repeatsHeader := func(r row) bool {
		return slices.EqualFunc(header, r.cells, func(a, b string) bool { return trim(a) == trim(b) }) && filled(header) > 1
	}
	g := &grid{file: file, sample: slices.DeleteFunc(slices.Clone(sample), repeatsHeader), next: without(all, repeatsHeader)}
	names := slices.Clone(header)
	for _, r := range sample {
		for len(names) < len(r.cells) && filled(r.cells[len(names):]) > 0 {
			names = append(names, "")
		}
	}
	for c := range names {
		names[c] = trim(names[c])
	}
	g.header = func() []string { return names }
	return g, nil
}

func (g *grid) release() {
	if g.close != nil {
		g.close()
	}
}

// name is what the user calls column c: its heading, or else its letter.
func (g *grid) name(c int) string {
	switch header := g.header(); {
	case c < 0:
		return ""
	case c < len(header) && header[c] != "":
		return header[c]
	}
	return letter(c)
}

func (g *grid) names(columns []int) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = g.name(c)
	}
	return names
}

// columnsWhere lists the columns that pass the test.
func (g *grid) columnsWhere(test func(c int) bool) (columns []int) {
	for c := range g.header() {
		if test(c) {
			columns = append(columns, c)
		}
	}
	return columns
}

func without(next func() (row, error), skip func(row) bool) func() (row, error) {
	return func() (row, error) {
		for {
			if r, err := next(); err != nil || !skip(r) {
				return r, err
			}
		}
	}
}

func filledRows(next func() (row, error)) func() (row, error) {
	return without(next, func(r row) bool {
		return !slices.ContainsFunc(r.cells, func(cell string) bool { return !blank(cell) })
	})
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if !blank(cell) {
			count++
		}
	}
	return count
}

func blank(s string) bool { return trim(s) == "" }

// trim removes spaces and the invisible padding that exports leave.
func trim(s string) string {
	if visible := func(b byte) bool { return b > ' ' && b <= '~' }; s == "" || visible(s[0]) && visible(s[len(s)-1]) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\x1a' || r == '\u200b' || r == '\ufeff'
	})
}
