package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/xuri/excelize/v2"
)

// workbook is an open XLSX file.
type workbook struct {
	file    string
	book    *excelize.File
	readers []*excelize.Rows
	scanned func() (map[string][]merge, error) // waits for scanSheets
	stop    context.CancelFunc
}

func openWorkbook(file string, r io.Reader, named Columns) (*grid, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxWorkbookBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if len(data) > MaxWorkbookBytes || err == nil && unpackedSize(archive) > MaxUnpackedWorkbook {
		return nil, fmt.Errorf("%s: the workbook is over the limit of %d MiB, or of %d MiB unpacked; save the sheet as CSV",
			file, MaxWorkbookBytes>>20, MaxUnpackedWorkbook>>20)
	} else if err != nil {
		return nil, unreadableWorkbook(file, err)
	}
	ctx, stop := context.WithCancel(context.Background())
	w := &workbook{file: file, stop: stop, scanned: sync.OnceValues(func() (map[string][]merge, error) { return scanSheets(ctx, archive) })}
	go func() { _, _ = w.scanned() }() // on another core, while the rows are read
	err = w.try(func() (err error) {
		w.book, err = excelize.OpenReader(bytes.NewReader(data), excelize.Options{
			ShortDatePattern: "yyyy-mm-dd",
			CultureInfo:      excelize.CultureNameJaJP,
		})
		return err
	})
	var g *grid
	if err == nil {
		g, err = w.chooseSheet(named)
	}
	if err != nil {
		w.close()
		return nil, err
	}
	g.close = w.close
	return g, nil
}

// unpackedSize is what the archive declares; archive/zip refuses an entry that holds more.
func unpackedSize(archive *zip.Reader) (size uint64) {
	for _, entry := range archive.File {
		size += min(entry.UncompressedSize64, MaxUnpackedWorkbook+1)
	}
	return size
}

// unreadableWorkbook does not wrap its cause: an io.EOF in it would pass for the end of the rows.
func unreadableWorkbook(file string, cause error) error {
	return fmt.Errorf("%s: not a readable XLSX workbook (%s); open it in Excel and save it as XLSX or CSV", file, cause.Error())
}

// try makes a call into excelize, which may panic on a damaged file.
func (w *workbook) try(call func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
		if err != nil {
			err = unreadableWorkbook(w.file, err)
		}
	}()
	return call()
}

// close removes the temporary files that hold large sheets.
func (w *workbook) close() {
	w.stop()
	for _, rows := range w.readers {
		_ = rows.Close()
	}
	if w.book != nil {
		_ = w.book.Close()
	}
}

// chooseSheet takes the named sheet, or else the only visible one that looks like the data.
func (w *workbook) chooseSheet(named Columns) (*grid, error) {
	names := w.book.GetSheetList()
	if named.Sheet != "" {
		i := slices.IndexFunc(names, func(name string) bool { return nameKey(name) == nameKey(named.Sheet) })
		if i < 0 {
			return nil, &ChoiceError{w.file, fmt.Sprintf("there is no sheet %q", named.Sheet), sheetOption, names}
		}
		return w.sheet(names[i], named)
	}
	var sheets []*grid
	for _, name := range names {
		if visible, _ := w.book.GetSheetVisible(name); !visible {
			continue
		}
		g, err := w.sheet(name, named)
		if err != nil {
			return nil, err
		}
		if len(g.header()) > 0 {
			sheets = append(sheets, g)
		}
	}
	switch sheets = dataSheets(sheets, named); len(sheets) {
	case 0:
		return nil, fmt.Errorf("%s: every visible sheet is empty; check that this is the right file, or name a hidden sheet with --%s", w.file, sheetOption)
	case 1:
		return sheets[0], nil
	}
	return nil, &ChoiceError{w.file, "more than one sheet could hold the data", sheetOption, names}
}

// dataSheets leaves out covers, legends and summaries: where some sheet has a text column by name,
// those that have none and are no longer or hold no text.
func dataSheets(sheets []*grid, named Columns) []*grid {
	hasText := func(g *grid) bool {
		_, err := g.textColumn(named)
		return err == nil
	}
	byName := func(g *grid) bool {
		return hasText(g) && (named.Text != "" || textNames.bestRank(g.header()) > unknown)
	}
	longest := -1
	for _, g := range sheets {
		if byName(g) {
			longest = max(longest, len(g.sample))
		}
	}
	if longest < 0 {
		return sheets
	}
	return slices.DeleteFunc(sheets, func(g *grid) bool { return !byName(g) && (len(g.sample) <= longest || !hasText(g)) })
}

func (w *workbook) sheet(name string, named Columns) (*grid, error) {
	var rows *excelize.Rows
	if err := w.try(func() (err error) { rows, err = w.book.Rows(name); return err }); err != nil {
		return nil, err
	}
	w.readers = append(w.readers, rows)
	var at place
	next := func() (r row, err error) {
		var more bool
		err = w.try(func() (err error) {
			if more = rows.Next(); !more {
				_, err = w.scanned() // only then is this known to be the end
				return cmp.Or(err, rows.Error())
			}
			r.cells, err = rows.Columns()
			return err
		})
		if err == nil && !more {
			return r, io.EOF
		}
		at.row++
		r.at = at
		return r, err
	}
	g, err := newGrid(w.file, next, named)
	if err != nil {
		return nil, err
	}
	g.sheet, g.merges = name, func() []merge {
		merges, _ := w.scanned() // the end of the rows has reported any fault
		return merges[name]
	}
	return g, nil
}

// letter names column c, from 0, as a spreadsheet does.
func letter(c int) string {
	name, _ := excelize.ColumnNumberToName(c + 1) // c is below MaxColumns
	return name
}
