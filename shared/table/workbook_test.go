package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func fill(t *testing.T, book *excelize.File, sheet string, rows ...[]any) {
	t.Helper()
	_, err := book.NewSheet(sheet)
	require.NoError(t, err)
	for i, cells := range rows {
		require.NoError(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &cells))
	}
}

func saved(t *testing.T, book *excelize.File) string {
	t.Helper()
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	return file.String()
}

func TestMergedCells(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "表", []any{"障害一覧"}, nil,
		[]any{"報告書番号", "文", "ラベル"}, []any{nil, nil, "状況", "措置"},
		[]any{12, "止まった。", true, false}, []any{nil, "漏れた。"}, []any{13, "直した。", nil, 1})
	for _, span := range [][2]string{{"A1", "D1"}, {"A3", "A4"}, {"B3", "B4"}, {"C3", "D3"}, {"A5", "A6"}, {"C5", "C6"}} {
		require.NoError(t, book.MergeCell("表", span[0], span[1]))
	}
	assert.Equal(t, []string{"12:止まった。=状況", "12:漏れた。=状況", "13:直した。=措置"}, read(t, "a.xlsx", saved(t, book), Columns{}))

	require.NoError(t, book.UnmergeCell("表", "C5", "C6"))
	_, _, err := ReadLabelled("a.xlsx", bytes.NewBufferString(saved(t, book)), Columns{})
	assert.ErrorContains(t, err, "a.xlsx, row 6: this row has no label")
}

func TestSheets(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "表紙", []any{"この表は社外秘である。"})
	fill(t, book, "2025", []any{"text", "labels"}, []any{"a", "x"}, []any{"b", "y"})
	assert.Equal(t, []string{"a=x", "b=y"}, read(t, "a.xlsx", saved(t, book), Columns{}))

	fill(t, book, "2026", []any{"text", "labels"}, []any{"c", "z"})
	_, _, err := ReadLabelled("a.xlsx", bytes.NewBufferString(saved(t, book)), Columns{})
	var choice *ChoiceError
	require.ErrorAs(t, err, &choice)
	assert.Equal(t, "sheet", choice.Option)
	assert.Contains(t, choice.Choices, "2026")
	assert.Equal(t, []string{"c=z"}, read(t, "a.xlsx", saved(t, book), Columns{Sheet: "2026"}))

	require.NoError(t, book.SetSheetVisible("2025", false))
	assert.Equal(t, []string{"c=z"}, read(t, "a.xlsx", saved(t, book), Columns{}))
}

func TestCellsAreReadAsShown(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", []any{"date", "count", "text"}, []any{time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC), 1.5, "a"})
	shortDate, err := book.NewStyle(&excelize.Style{NumFmt: 14})
	require.NoError(t, err)
	require.NoError(t, book.SetCellStyle("Sheet1", "A2", "A2", shortDate))
	r, err := Open("upload", bytes.NewBufferString(saved(t, book)), Columns{})
	require.NoError(t, err)
	records, err := drain(r)
	require.NoError(t, err)
	assert.Equal(t, []string{"2026-03-04", "1.5", "a"}, records[0].Cells)
}

func TestHugeWorkbookIsRefusedUnopened(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: MaxUnpackedWorkbook + 1})
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	_, err = Open("a.xlsx", &file, Columns{})
	assert.ErrorContains(t, err, "1024 MiB unpacked")
}

// edited is a small workbook with one piece of its XML replaced.
func edited(t *testing.T, old, new string) *bytes.Buffer {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", []any{"text", "labels"}, []any{"a", "x"}, []any{"last", "x"})
	sound := saved(t, book)
	original, err := zip.NewReader(strings.NewReader(sound), int64(len(sound)))
	require.NoError(t, err)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, entry := range original.File {
		content, err := fs.ReadFile(original, entry.Name)
		require.NoError(t, err)
		part, err := archive.CreateHeader(&zip.FileHeader{Name: entry.Name})
		require.NoError(t, err)
		_, err = part.Write(bytes.Replace(content, []byte(old), []byte(new), 1))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return &file
}

func TestMalformedWorkbookIsNotCutShort(t *testing.T) {
	for name, file := range map[string]*bytes.Buffer{
		"sheet":         edited(t, `<row r="3"`, `& <row r="3"`),
		"strings":       edited(t, `<t>last`, `<t>& last`),
		"large strings": edited(t, `<t>last`, `<t>& last`+strings.Repeat(" ", excelize.StreamChunkSize)),
	} {
		r, err := Open("a.xlsx", file, Columns{})
		if err == nil {
			_, err = drain(r)
		}
		assert.ErrorContains(t, err, "not a readable XLSX workbook", name)
	}
}

func TestASheetIsFoundByAnAbsolutePath(t *testing.T) {
	file := edited(t, `Target="worksheets/sheet1.xml"`, `Target="/xl/worksheets/sheet1.xml"`)
	archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	require.NoError(t, err)
	sheetAt, err := sheetParts(archive)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"xl/worksheets/sheet1.xml": "Sheet1"}, sheetAt)
}
