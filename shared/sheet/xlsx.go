package sheet

import (
	"archive/zip"
	"fmt"
	"io"
	"strconv"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// xlsxFile writes one sheet. Text goes in string cells, which a spreadsheet never evaluates.
type xlsxFile struct {
	book   *excelize.File
	stream *excelize.StreamWriter
	style  int
	rows   int
	first  [][]any // held back until the columns' widths are chosen
}

const (
	sheetName    = "Sheet1"
	measuredRows = 50
)

func newXLSXFile(out io.Writer) *xlsxFile {
	book := excelize.NewFile()
	// Left to itself, excelize builds the whole archive in memory.
	book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(out) })
	return &xlsxFile{book: book}
}

func (f *xlsxFile) write(cells []any) error {
	if f.stream != nil {
		return f.writeRow(cells, f.style)
	}
	if f.first = append(f.first, cells); len(f.first) < measuredRows {
		return nil
	}
	return f.start()
}

// start lays the sheet out to fit the first rows, and writes them.
func (f *xlsxFile) start() (err error) {
	// A Japanese font, since Excel otherwise picks a Chinese one on some PCs.
	font := excelize.Font{Family: "游ゴシック", Size: 11}
	if f.style, err = f.book.NewStyle(&excelize.Style{Font: &font, Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"}}); err != nil {
		return err
	}
	bold := font
	bold.Bold = true
	style, err := f.book.NewStyle(&excelize.Style{Font: &bold})
	if err != nil {
		return err
	}
	if err := f.layOut(); err != nil {
		return err
	}
	if f.stream, err = f.book.NewStreamWriter(sheetName); err != nil {
		return err
	}
	for _, cells := range f.first {
		if err := f.writeRow(cells, style); err != nil {
			return err
		}
		style = f.style
	}
	f.first = nil
	return nil
}

// layOut freezes the header and fits the first columns to their cells.
func (f *xlsxFile) layOut() error {
	const narrowest, widest, fittedColumns = 8, 60, 100
	for c := min(len(f.first[0]), fittedColumns) - 1; c >= 0; c-- { // excelize lists them in reverse
		width := narrowest
		for _, cells := range f.first {
			width = max(width, len(fmt.Sprint(cells[c]))+2) // bytes: a little more than Japanese needs
		}
		name, err := excelize.ColumnNumberToName(c + 1)
		if err == nil {
			err = f.book.SetColWidth(sheetName, name, name, float64(min(width, widest)))
		}
		if err != nil {
			return err
		}
	}
	// The size is not known yet, and some readers would believe the default of one cell.
	if err := f.book.SetSheetDimension(sheetName, ""); err != nil {
		return err
	}
	return f.book.SetPanes(sheetName, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

func (f *xlsxFile) writeRow(cells []any, style int) error {
	const remedy = "write CSV or JSON Lines instead"
	if f.rows++; f.rows > excelize.TotalRows || len(cells) > excelize.MaxColumns {
		return fmt.Errorf("the results exceed Excel's limit of %d rows and %d columns; %s", excelize.TotalRows, excelize.MaxColumns, remedy)
	}
	for c, cell := range cells {
		text, isText := cell.(string)
		switch {
		case isText && text == "":
			cells[c] = nil
			continue
		case len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars: // excelize would cut it short
			return fmt.Errorf("the cell that starts %.20q exceeds Excel's limit of %d characters; %s", text, excelize.TotalCellChars, remedy)
		case isText:
			cell = numberOrText(text)
		}
		cells[c] = excelize.Cell{StyleID: style, Value: cell}
	}
	return f.stream.SetRow("A"+strconv.Itoa(f.rows), cells)
}

// numberOrText makes a number of a cell that Excel would show just as it is written, unlike 007.
func numberOrText(cell string) any {
	const longestShown = 11
	if len(cell) <= longestShown && cell[len(cell)-1] <= '9' && cell != "-0" {
		if n, err := strconv.ParseFloat(cell, 64); err == nil && strconv.FormatFloat(n, 'f', -1, 64) == cell {
			return n
		}
	}
	return cell
}

func (f *xlsxFile) finish() error {
	if f.stream == nil {
		if err := f.start(); err != nil {
			return err
		}
	}
	if err := f.stream.Flush(); err != nil {
		return err
	}
	return f.book.Write(io.Discard) // the archive goes to the writer given to SetZipWriter
}

func (f *xlsxFile) release() { _ = f.book.Close() }
