package batch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"shiwake/frontend/batch/wire"
	"shiwake/shared/sheet"
	"shiwake/shared/table"
)

// mostRows keeps a file and its results within a browser's memory.
const mostRows = 200_000

// Open reads a whole file. The Batch is nil where the Outline is Unclear.
func Open(request wire.Opening, content []byte) (*Batch, wire.Outline, error) {
	outline := wire.Outline{Layout: request.Layout}
	reader, err := table.Open(request.Name, bytes.NewReader(content), table.Columns{Sheet: request.Sheet, Text: request.Column, Doc: request.Doc})
	if choice, ok := errors.AsType[*table.ChoiceError](err); ok {
		switch outline.Unclear = true; choice.Option {
		case "sheet":
			outline.Sheets = choice.Choices
		case "doc-column":
			outline.Docs = choice.Choices
		default:
			outline.Columns = choice.Choices
		}
		return nil, outline, nil
	}
	if err != nil {
		return nil, outline, err
	}
	defer reader.Close()
	records, err := readAll(reader)
	if err != nil {
		return nil, outline, err
	}

	options := sheet.Options{Header: reader.Header(), Columns: reader.Columns(), Labels: request.Labels}
	if request.WholeText {
		options.Unit = sheet.Documents
	}
	if !reader.Plain() {
		outline.Sheet, outline.Column, outline.Columns = options.Columns.Sheet, options.Columns.Text, options.Header
	} else if len(records) == 1 {
		records, outline.Breaks = cutPlainText(records[0].Text, request.Breaks)
	}
	switch {
	case len(records) > mostRows:
		return nil, outline, fmt.Errorf("%s has more than %d rows; cut it up, or use trainer classify", request.Name, mostRows)
	case len(records) == 0:
		return nil, outline, fmt.Errorf("%s has no rows of text", request.Name)
	}
	b := newBatch(records, options)
	outline.Rows, outline.Chunks = len(records), len(b.results)
	return b, outline, nil
}

// readAll stops one row past the limit.
func readAll(reader *table.Reader) ([]table.Record, error) {
	var records []table.Record
	for len(records) <= mostRows {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// cutPlainText cuts text into reports. Unless told otherwise it cuts at blank lines where there
// are any, and else at each line; the page shows which, and offers the others.
func cutPlainText(text, breaks string) ([]table.Record, string) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	blank := func(line string) bool { return strings.TrimSpace(line) == "" }
	var records []table.Record
	cut := func(endsAt func(next string) bool) {
		records = nil
		for first := 0; first < len(lines); {
			if blank(lines[first]) {
				first++
				continue
			}
			end := len(lines)
			if found := slices.IndexFunc(lines[first+1:], endsAt); found >= 0 {
				end = first + 1 + found
			}
			one := strings.TrimRight(strings.Join(lines[first:end], "\n"), "\n")
			records, first = append(records, table.Record{Text: one, Line: first + 1, Cells: []string{one}}), end
		}
	}
	if breaks == wire.Nowhere {
		cut(func(string) bool { return false })
		return records, breaks
	}
	if cut(blank); breaks == wire.AtBlankLines || breaks == "" && len(records) > 1 {
		return records, wire.AtBlankLines
	}
	cut(func(string) bool { return true })
	return records, wire.AtLines
}
