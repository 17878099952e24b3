package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"shiwake/shared/labelled"
	"shiwake/shared/place"
)

func writeText(name, text string) error { return os.WriteFile(name, []byte(text), 0o666) }

func writeJSONLines(name string, rows []labelled.Row) error {
	var lines strings.Builder
	for _, row := range rows {
		if err := json.NewEncoder(&lines).Encode(map[string]any{"text": row.Text, "labels": row.Labels}); err != nil {
			return err
		}
	}
	return writeText(name, lines.String())
}

// listed has a column that lists the labels.
func listed(rows []labelled.Row) [][]string {
	cells := [][]string{{"doc", "text", "labels"}}
	for _, row := range rows {
		cells = append(cells, []string{row.Doc, row.Text, strings.Join(row.Labels, ",")})
	}
	return cells
}

func writeCSV(name string, rows []labelled.Row) error {
	var lines strings.Builder
	err := csv.NewWriter(&lines).WriteAll(listed(rows))
	return errors.Join(err, writeText(name, lines.String()))
}

func writeLists(name string, rows []labelled.Row) error {
	return writeWorkbook(name, listed(rows), nil)
}

// writeTicks gives each label a column, and merges the cells of each report's id.
func writeTicks(name string, rows []labelled.Row) error {
	labels := labelled.LabelsOf(rows)
	cells := [][]string{slices.Concat([]string{"報告書番号", "本文"}, labels.Names)}
	for _, row := range rows {
		ticks := make([]string, len(labels.Names))
		for _, label := range labels.Numbers(row.Labels) {
			ticks[label] = "○"
		}
		cells = append(cells, append([]string{"", row.Text}, ticks...))
	}
	var merges []string
	for from, to := range place.Reports(labelled.Docs(rows)) {
		cells[1+from][0], merges = rows[from].Doc, append(merges, fmt.Sprintf("A%d:A%d", from+2, to+1))
	}
	return writeWorkbook(name, cells, merges)
}

// writeWorkbook keeps text as Excel does, in a table of shared strings, and gives every cell a style.
// excelize streams only inline strings, so it supplies just the other parts.
func writeWorkbook(name string, cells [][]string, merges []string) error {
	book := excelize.NewFile()
	style, err := book.NewStyle(&excelize.Style{Alignment: &excelize.Alignment{WrapText: true}})
	if err = errors.Join(err, book.SetCellStr("Sheet1", "A1", "a shared string")); err != nil {
		return err
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		return err
	}
	blank, err := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	if err != nil {
		return err
	}
	parts := sheetParts(cells, merges, style)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, entry := range blank.File {
		content, ours := parts[entry.Name]
		if !ours {
			if content, err = fs.ReadFile(blank, entry.Name); err != nil {
				return err
			}
		}
		part, err := archive.Create(entry.Name)
		if err == nil {
			_, err = part.Write(content)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), os.WriteFile(name, file.Bytes(), 0o666))
}

func sheetParts(cells [][]string, merges []string, style int) map[string][]byte {
	const namespace = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">`
	sheet := bytes.NewBufferString(xml.Header + "<worksheet" + namespace + "<sheetData>")
	shared, numbers := bytes.NewBufferString(xml.Header+"<sst"+namespace), map[string]int{}
	for r, row := range cells {
		fmt.Fprintf(sheet, `<row r="%d" spans="1:%d">`, r+1, len(row))
		for c, cell := range row {
			if fmt.Fprintf(sheet, `<c r="%c%d" s="%d"`, 'A'+c, r+1, style); cell == "" {
				sheet.WriteString("/>")
				continue
			}
			if _, known := numbers[cell]; !known {
				numbers[cell] = len(numbers)
				shared.WriteString("<si><t>")
				_ = xml.EscapeText(shared, []byte(cell)) // a buffer takes everything
				shared.WriteString("</t></si>")
			}
			fmt.Fprintf(sheet, ` t="s"><v>%d</v></c>`, numbers[cell])
		}
		sheet.WriteString("</row>")
	}
	if sheet.WriteString("</sheetData>"); merges != nil {
		fmt.Fprintf(sheet, `<mergeCells><mergeCell ref="%s"/></mergeCells>`, strings.Join(merges, `"/><mergeCell ref="`))
	}
	return map[string][]byte{
		"xl/worksheets/sheet1.xml": append(sheet.Bytes(), "</worksheet>"...),
		"xl/sharedStrings.xml":     append(shared.Bytes(), "</sst>"...),
	}
}
