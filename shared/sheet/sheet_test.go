package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/table"
)

type entry struct {
	record table.Record
	result classifier.Result
}

func sentence(text string, labels ...string) classifier.Sentence {
	return classifier.Sentence{Text: text, Labels: labels, Scores: map[string]float32{"原因": 0.25, "措置": 0.98765}}
}

func write(out io.Writer, o Options, entries ...entry) error {
	w, err := NewWriter(out, o)
	if err != nil {
		return err
	}
	defer w.Discard()
	for _, e := range entries {
		if err := w.Write(e.record, e.result); err != nil {
			return err
		}
	}
	return w.Close()
}

func written(t *testing.T, o Options, entries ...entry) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, write(&out, o, entries...))
	return &out
}

func lines(rows ...string) string { return "\uFEFF" + strings.Join(rows, "\r\n") + "\r\n" }

var (
	options = Options{
		Format: CSV, Shape: BySentence, Labels: []string{"原因", "措置"},
		Header: []string{"原因", "Text"}, Columns: table.Columns{Text: "Text"},
	}
	report = entry{
		table.Record{Cells: []string{"007", "甲。乙。丙。"}},
		classifier.Result{Sentences: []classifier.Sentence{sentence("甲。", "原因", "措置"), sentence("乙。", "措置"), sentence("丙。")}},
	}
	blank = entry{record: table.Record{Cells: []string{"不明である。", ""}}}
)

func TestRowPerSentence(t *testing.T) {
	assert.Equal(t, lines(
		"原因,Text (original),doc,text,labels,score: 原因,score: 措置",
		`007,甲。乙。丙。,1,甲。,"原因,措置",0.25,0.988`,
		"007,,1,乙。,措置,0.25,0.988",
		"007,,1,丙。,[],0.25,0.988",
		"不明である。,,2,,[],,",
	), written(t, options, report, blank).String())
}

func TestRowPerReport(t *testing.T) {
	o := options
	o.Shape = ByReport
	assert.Equal(t, lines(
		"原因,Text,原因 (predicted),措置,(no label)",
		"007,甲。乙。丙。,甲。,\"甲。\n乙。\",丙。",
		"不明である。,,,,",
	), written(t, o, report, blank).String())
}

func TestRowsThatWereNotSplit(t *testing.T) {
	row := func(doc, text string, labels ...string) entry {
		return entry{table.Record{Doc: doc, Text: text, Cells: []string{doc, text}}, classifier.Result{Labels: labels, Scores: map[string]float32{"a": 0.5, "b": 0.75}}}
	}
	rows := []entry{row("7", "x", "a"), row("7", "x", "a", "b"), row("8", "y")}
	o := Options{Format: CSV, Shape: ByReport, Unit: Sentences, Labels: []string{"a", "b"}, Header: []string{"doc", "text"}, Columns: table.Columns{Text: "text", Doc: "doc"}}
	assert.Equal(t, lines("doc,text,a,b,(no label)", "7,\"x\nx\",\"x\nx\",x,", "8,y,,,y"), written(t, o, rows...).String())

	o.Unit = Documents
	assert.Equal(t, lines("doc,text,a,b", "7,x,✓,", "7,x,✓,✓", "8,y,,"), written(t, o, rows...).String())

	o.Shape, o.Labels = BySentence, strings.Split("abcdefghijk", "")
	rows[2].record.Cells = append(rows[2].record.Cells, "beyond the header")
	assert.Equal(t, lines("doc,text,labels,scores", "7,x,a,a 0.50", `7,x,"a,b","b 0.75, a 0.50"`, "8,y,[],,beyond the header"), written(t, o, rows...).String())
}

var awkward = []string{
	"=1+1", "+1+1", "-1+1", "@SUM(A1)", "＝2+2", "'=1+1", "'tis", "-3.5", "007", "12", "1e5", "NaN", "123456789012345678",
	"a,\"b\"\nc", "<img onerror=x>&amp;", "_x000D_", "_x005F_x0041_", "髙橋㈱ 👩\u200d🔧",
}

func TestSentencesReadBack(t *testing.T) {
	var want []table.Row
	entries := []entry{blank}
	for i := range 4 * len(awkward) { // past the rows that XLSX holds back
		text, label := awkward[i%len(awkward)], strings.ReplaceAll(awkward[(i+1)%len(awkward)], "\n", "")
		doc := "=r" + strconv.Itoa(i)
		want = append(want, table.Row{Text: text, Labels: []string{label}, Doc: doc}, table.Row{Text: "二文目。", Labels: []string{}, Doc: doc})
		entries = append(entries, entry{
			table.Record{Doc: doc, Cells: []string{text, text + "二文目。"}},
			classifier.Result{Sentences: []classifier.Sentence{sentence(text, label), sentence("二文目。")}},
		})
	}
	for _, format := range []Format{CSV, XLSX} {
		o := Options{Format: format, Shape: BySentence, Header: []string{"LABELS", "本文"}, Columns: table.Columns{Text: "本文"}}
		for _, label := range awkward {
			o.Labels = append(o.Labels, strings.ReplaceAll(label, "\n", ""))
		}
		rows, _, err := table.ReadLabelled("out."+string(format), written(t, o, entries...), table.Columns{})
		require.NoError(t, err)
		for i := range rows {
			rows[i].Line = 0
		}
		assert.Equal(t, want, rows, format)
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	o := Options{Format: CSV, Shape: ByReport, Unit: Sentences, Header: []string{"=a", "b", "c", "d", "e"}, Labels: []string{"@l"}}
	e := entry{table.Record{Text: "-x", Cells: []string{"+1", "\t=1", "＝1", "-3.5", "a=1"}}, classifier.Result{Labels: o.Labels}}
	assert.Equal(t, lines("'=a,b,c,d,e,'@l,(no label)", "'+1,'\t=1,'＝1,-3.5,a=1,'-x,"), written(t, o, e).String())

	o.Format = XLSX
	data := written(t, o, e).Bytes()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	xml, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	require.NoError(t, err)
	assert.NotContains(t, string(xml), "<f>")
	assert.Contains(t, string(xml), `t="inlineStr"><is><t>=a</t>`)
	assert.Contains(t, string(xml), "<v>-3.5</v>")
	assert.NotContains(t, string(xml), "<dimension")
	assert.Regexp(t, `<cols><col min="1" [^>]*><col min="2" `, string(xml))
}

func TestTextIsNeverCutToFitACell(t *testing.T) {
	o := options
	o.Format = XLSX
	cell := func(text string) entry { return entry{record: table.Record{Cells: []string{text, ""}}} }
	require.NoError(t, write(io.Discard, o, cell(strings.Repeat("あ", 32767))))
	assert.ErrorContains(t, write(io.Discard, o, cell(strings.Repeat("𠮷", 16384))), "limit of 32767 characters")
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorsAreReported(t *testing.T) {
	for _, format := range []Format{CSV, XLSX} {
		o := options
		o.Format = format
		assert.ErrorIs(t, write(fullDisk{}, o, report), errFull, format)
	}
}
