package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/labelled"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
)

func (f classifyFixture) rows(name string) []table.Row {
	rows, err := dataset.Read(name, table.Columns{}, io.Discard)
	require.NoError(f, err)
	for i := range rows {
		rows[i].Line = 0
	}
	return rows
}

func TestReviewFindsAWrongLabel(t *testing.T) {
	rows := strings.Replace(reportRows(20, "a", "b", "c"), "した7。,a", "した7。,c", 1) + "x,=1+1,a\n"
	f := newClassifyFixture(t, map[string]string{
		"rows.csv": rows, "rows.txt": strings.ReplaceAll(rows, ",", "\t"), "few.csv": reportRows(4, "a", "b", "c"),
	})
	out, log := f.succeed("review rows.csv --model model")
	cells := f.cells(out)
	assert.Equal(t, []string{"rank", "row", "doc", "text", "suggestion", "labels", "score: a", "score: b", "score: c"}, cells[0])
	assert.Equal(t, []string{"1", "23", "r7", "ポンプが停止したポンプが停止した7。", "a", "c"}, cells[1][:6])
	assert.NotContains(t, out, ",=1+1")
	assert.Contains(t, log, "does not record")
	tabbed, _ := f.succeed("review rows.txt --model model")
	assert.Equal(t, out, tabbed)

	for _, name := range []string{"sheet.csv", "sheet.XLSX"} {
		f.succeed("review rows.csv --model model --out " + name)
		assert.ElementsMatch(t, f.rows("rows.csv"), f.rows(name), "the sheet can be trained on")
	}
	f.refuse("review rows.csv --model model --out rows.csv", "also an input")
	f.refuse("review rows.csv --model model --out sheet.html", ".xlsx or .csv")
	f.refuse("review rows.csv --model model --picks 3", "add --unlabeled")
	f.refuse("review few.csv --model model", "few.csv: cross-validation needs at least 5 reports")
}

func TestReviewKeepsLoneRowsOutOfReports(t *testing.T) {
	rows := `{"doc": "r", "text": "以上。", "labels": []}` + "\n"
	for _, text := range []string{"一", "二", "三", "四", "五"} {
		rows += `{"text": "` + text + `", "labels": ["a"]}` + "\n"
	}
	f := newClassifyFixture(t, map[string]string{"rows.jsonl": rows})
	f.succeed("review rows.jsonl --model model --out sheet.csv")
	assert.Len(t, slices.Compact(labelled.Docs(f.rows("sheet.csv"))), 6)
}

func TestReviewPicksUnlabelledRows(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{
		"texts/a.txt": "ポンプが停止した。軸受を交換した。", "texts/b.csv": "doc,text\n1,ポンプが停止した。\n1,原因は摩耗。\n",
		"dated.csv": "date,text\n2020-01-01,ポンプが停止した。\n",
	})
	f.succeed("review texts --model model --out sheet.xlsx")
	assert.ElementsMatch(t, []string{"ポンプが停止した。", "軸受を交換した。", "原因は摩耗。"}, labelled.Texts(f.rows("sheet.xlsx")))
	out, _ := f.succeed("review texts/b.csv --model model --picks 1")
	assert.Len(t, f.cells(out), 2)
	f.succeed("review dated.csv --model model --unlabeled")
	f.refuse("review dated.csv --model model", "add --unlabeled")
	f.refuse("review texts --model model --out texts/b.csv", "also an input")
}

func TestReviewPicksWholeReports(t *testing.T) {
	reports := "text\n"
	for i := range 20 {
		reports += fmt.Sprintf("%d号機が停止した。原因は摩耗。軸受を交換した。\n", i)
	}
	f := newClassifyFixture(t, map[string]string{"reports.csv": reports, "placed": placedModel()})
	f.succeed("review reports.csv --model placed --picks 18 --out sheet.csv")
	rows := f.rows("sheet.csv")
	require.Len(t, rows, 18)
	assert.Len(t, slices.Compact(labelled.Docs(rows)), 6)
	assert.Equal(t, []string{"原因は摩耗。", "軸受を交換した。"}, labelled.Texts(rows[1:3]))

	f.succeed("review reports.csv --model placed --picks 3 --out sheet.csv")
	assert.Equal(t, []string{"", "", ""}, labelled.Docs(f.rows("sheet.csv")), "loose sentences must not pass for a report")
}

func TestEvalAndReviewStopWhenInterrupted(t *testing.T) {
	newClassifyFixture(t, map[string]string{"rows.csv": reportRows(5, "a", "b", "c")})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, line := range []string{"eval", "eval --report out.csv", "review --out out.csv"} {
		assert.EqualError(t, Run(ctx, strings.Fields(line+" rows.csv --model model"), nil, io.Discard, io.Discard), "interrupted")
		assert.NoFileExists(t, "out.csv")
	}
}
