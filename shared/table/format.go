package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
)

type format int

const (
	byContent format = iota
	delimitedFormat
	jsonFormat
	workbookFormat
)

// formats has the extensions that are read from a folder.
var formats = map[string]format{
	"": byContent, ".txt": byContent, ".text": byContent, ".md": byContent, ".log": byContent,
	".csv": delimitedFormat, ".tsv": delimitedFormat,
	".json": jsonFormat, ".jsonl": jsonFormat, ".ndjson": jsonFormat,
	".xlsx": workbookFormat, ".xlsm": workbookFormat,
}

func extension(file string) string { return strings.ToLower(filepath.Ext(file)) }

var (
	zipMagic      = []byte("PK\x03\x04")
	compoundMagic = []byte("\xd0\xcf\x11\xe0")
	separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;|:\t])"?[\r\n]`) // Excel's hint
)

// openGrid chooses the format by the file's content and name. Where a table is wanted, nothing is
// taken for prose.
func openGrid(file string, r io.Reader, named Columns, wantTable bool) (*grid, error) {
	buffered := bufio.NewReaderSize(r, 32<<10)
	magic, err := buffered.Peek(len(zipMagic))
	format := formats[extension(file)]
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: %w", file, err)
	case bytes.Equal(magic, compoundMagic):
		return nil, fmt.Errorf("%s: this is an old Office file (.xls, .doc) or has a password; save it as XLSX without a password, or as CSV", file)
	case bytes.Equal(magic, zipMagic), format == workbookFormat:
		return openWorkbook(file, buffered, named)
	}
	head, text, err := peek(decode(file, buffered), func(s string) int { return len(s) })
	if err != nil {
		return nil, err
	}
	start := strings.Join(head, "")
	if format == jsonFormat || jsonStart.MatchString(start) {
		return openJSON(file, text)
	}
	if hint := separatorLine.FindStringSubmatch(start); hint != nil {
		_, _ = text() // Excel does not count this line as a row
		rows := newDelimited(file, text, hint[1])
		rows.lines.count++
		return openDelimited(rows, named)
	}
	d := chooseDialect(head, named)
	if wantTable || format == delimitedFormat || named.Text != "" || d.isTable() {
		return openDelimited(newDelimited(file, text, d.separator), named)
	}
	return openProse(file, text)
}

func openJSON(file string, text fragments) (*grid, error) {
	rows := newJSONRows(file, text)
	sample, all, err := peek(rows.next, row.size)
	return &grid{file: file, header: rows.header, sample: sample, next: all, json: true}, err
}

// openDelimited refuses a row with too many cells, since the cause is a separator inside a cell
// without quotes, which moves every later cell into the wrong column.
func openDelimited(rows *delimited, named Columns) (*grid, error) {
	file := rows.lines.file
	head, all, err := peek(filledRows(rows.next), row.size)
	if err != nil {
		return nil, err
	}
	g, err := newGrid(file, all, named)
	if err != nil || len(g.sample) == 0 {
		return g, err
	}
	header, _ := findHeader(head, named)
	if header == nil {
		header = g.sample[0].cells
	}
	width := MaxColumns // some exports end every row but the header with a separator
	for _, r := range g.sample {
		width = min(width, max(len(header), len(r.cells)))
	}
	next := g.next
	g.next = func() (row, error) {
		r, err := next()
		if len(r.cells) > len(header) && (len(r.cells) > width || filled(r.cells[len(header):]) > 0) {
			err = errorAt(file, r.at, "%d cells under %d columns; put double quotes around the cell that contains %q, or add the missing column name",
				len(r.cells), len(header), rows.separator)
		}
		return r, err
	}
	return g, nil
}

// openProse makes one row of the whole text, exactly as it was typed.
func openProse(file string, text fragments) (*grid, error) {
	var whole strings.Builder
	at := place{line: 1}
	for {
		fragment, err := text()
		if errors.Is(err, io.EOF) {
			return proseGrid(file, replay([]row{{cells: []string{whole.String()}, at: at}}, nil)), nil
		} else if err != nil {
			return nil, err
		}
		if whole.WriteString(fragment); whole.Len() > MaxRowBytes {
			return nil, fmt.Errorf("%s: a text file is one input, and this one is over the limit of %d MiB; divide it, or classify it with --lines", file, MaxRowBytes>>20)
		}
	}
}

func proseGrid(file string, next func() (row, error)) *grid {
	return &grid{file: file, header: func() []string { return []string{"text"} }, next: next, plain: true}
}
