package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"

	"shiwake/shared/table"
)

// csvFile writes as Excel's "CSV UTF-8" does: a byte-order mark, without which Japanese Excel
// assumes Shift_JIS, CRLF after a row and LF inside a cell.
type csvFile struct {
	out     *bufio.Writer
	line    bytes.Buffer
	encoder *csv.Writer
}

func newCSVFile(out io.Writer) *csvFile {
	f := &csvFile{out: bufio.NewWriter(out)}
	f.encoder = csv.NewWriter(&f.line)
	f.line.WriteString("\uFEFF")
	return f
}

func (f *csvFile) write(cells []any) error {
	record := make([]string, len(cells))
	for c, cell := range cells {
		record[c] = table.Guard(fmt.Sprint(cell))
	}
	if err := f.encoder.WriteAll([][]string{record}); err != nil {
		return err
	}
	// UseCRLF would change the line breaks inside cells too.
	f.line.Truncate(f.line.Len() - 1)
	f.line.WriteString("\r\n")
	_, err := f.line.WriteTo(f.out)
	return err
}

func (f *csvFile) finish() error { return f.out.Flush() }

// release ends a file that was given up at the end of a row.
func (f *csvFile) release() { _ = f.out.Flush() }
