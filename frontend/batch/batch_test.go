package batch

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/frontend/batch/wire"
	"shiwake/frontend/report"
	"shiwake/shared/classifier"
	"shiwake/shared/sheet"
)

func open(name, content string, layout wire.Layout) (*Batch, wire.Outline, error) {
	return Open(wire.Opening{Name: name, Layout: layout, Labels: []string{"a", "b"}, WholeText: true}, []byte(content))
}

// echo gives each text the label that it spells, if there is one.
func echo(texts []string) []classifier.Result {
	results := make([]classifier.Result, len(texts))
	for i, text := range texts {
		if text != "" {
			results[i].Scores = map[string]float32{"a": 0.25, "b": 0.75}
		}
		if text == "a" || text == "b" {
			results[i].Labels = []string{text}
		}
	}
	return results
}

func TestChunksComeInAnyOrderAndCountOnce(t *testing.T) {
	b, outline, err := open("f.csv", "site,text\n"+strings.Repeat("x,a\n", chunkRows)+"x,b\nx,\nx,c\n", wire.Layout{})
	require.NoError(t, err)
	require.Equal(t, 2, outline.Chunks)

	b.Store(1, echo(b.Texts(1)))
	var out bytes.Buffer
	assert.ErrorContains(t, b.Write(&out, sheet.ByReport, sheet.CSV), "only 3 of 67 rows")
	b.Store(1, echo(b.Texts(1)))
	tally := b.Store(0, echo(b.Texts(0)))
	assert.Equal(t, wire.Tally{RowsDone: 67, Units: 66, Labelled: []int{64, 1}, Unlabelled: 1}, tally)

	assert.Equal(t, []wire.Entry{{Line: 66, Text: "b", Labels: []int{1}, Scores: []float32{0.75}}}, b.List(1, 0, 10))
	assert.Equal(t, []wire.Entry{{Line: 68, Text: "c"}}, b.List(report.NoLabel, 0, 10))
	page := b.List(report.AnyLabel, 63, 2)
	assert.Equal(t, []int{65, 66}, []int{page[0].Line, page[1].Line})
	require.NoError(t, b.Write(&out, sheet.ByReport, sheet.CSV))
	assert.Equal(t, 68, strings.Count(out.String(), "\n"))
}

func TestPlainText(t *testing.T) {
	const blocks = "\n一。\r\n二。\r\n\u3000\r\n三。\n"
	for _, c := range []struct {
		text, asked, used string
		want              []string
	}{
		{blocks, "", wire.AtBlankLines, []string{"一。\n二。", "三。"}},
		{blocks, wire.AtLines, wire.AtLines, []string{"一。", "二。", "三。"}},
		{blocks, wire.Nowhere, wire.Nowhere, []string{"一。\n二。\n\u3000\n三。"}},
		{"一。\n二。\n\n", "", wire.AtLines, []string{"一。", "二。"}},
	} {
		b, outline, err := open("f.txt", c.text, wire.Layout{Breaks: c.asked})
		require.NoError(t, err)
		assert.Equal(t, c.used, outline.Breaks)
		assert.Equal(t, c.want, b.Texts(0))
	}
}

func TestAnUnclearColumnIsAskedFor(t *testing.T) {
	const content = "甲,乙\nポンプが停止したので点検した。,軸受が摩耗していたので交換した。\n"
	_, outline, err := open("f.csv", content, wire.Layout{})
	require.NoError(t, err)
	assert.Equal(t, wire.Outline{Unclear: true, Columns: []string{"甲", "乙"}}, outline)
	b, _, err := open("f.csv", content, wire.Layout{Column: "乙"})
	require.NoError(t, err)
	assert.Equal(t, []string{"軸受が摩耗していたので交換した。"}, b.Texts(0))
}

func TestRefusals(t *testing.T) {
	_, _, err := open("f.txt", strings.Repeat("a\n", mostRows+1), wire.Layout{})
	assert.ErrorContains(t, err, "more than 200000 rows")
	_, _, err = open("f.txt", "\n", wire.Layout{})
	assert.ErrorContains(t, err, "f.txt")
}
