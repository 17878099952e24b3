package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/place"
)

// reportRows is a CSV file of reports of three sentences, which even a random encoder tells apart.
func reportRows(reports int, labels ...string) string {
	rows := "doc,text,labels\n"
	for doc := range reports {
		for i, text := range []string{"ポンプが停止した", "軸受の摩耗が原因", "部品を交換した"} {
			rows += fmt.Sprintf("r%d,%s%s%d。,%s\n", doc, text, text, doc, labels[i])
		}
	}
	return rows
}

// placedModel is a random model with a table of places.
func placedModel() string {
	m := modeltest.Model(modelfile.BERT, "状況", "原因", "措置")
	var reports [][][]int
	for range 50 {
		reports = append(reports, [][]int{{0}, {1}, {2}})
	}
	m.Places = place.Count(reports, 3)
	return string(modeltest.Bytes(m))
}

func (f classifyFixture) read(name string) string {
	content, err := os.ReadFile(name)
	require.NoError(f, err)
	return string(content)
}

func TestEvalReport(t *testing.T) {
	rows := reportRows(20, "状況", "原因", "措置") + "x,<script>alert(1)</script>,<i>新;別;他\n"
	f := newClassifyFixture(t, map[string]string{"rows.csv": rows, "placed": placedModel(), "one.csv": "text,labels\n以上。,[]\n"})
	for _, model := range []string{"model", "placed"} {
		plain, _ := f.succeed("eval rows.csv --json --model " + model)
		withPage, _ := f.succeed("eval rows.csv --json --report page.html --model " + model)
		assert.Equal(t, plain, withPage)
	}
	page := f.read("page.html")
	assert.Equal(t, 3, strings.Count(page, "<svg"))
	assert.Regexp(t, `Macro F1 <b>[\d.]+</b> <small>[\d.]+–[\d.]+</small>`, page)
	assert.Contains(t, page, "&lt;i&gt;新 (unknown to the model)</td><td>1</td>")
	assert.Contains(t, page, "<tr><td>1 to 5</td><td>3</td><td>0.0</td><td>0.0</td></tr>")
	assert.Contains(t, page, "Wrongly given</th></tr>\n<tr><td>62</td><td class=\"words\">&lt;script&gt;", "the worst error is first")
	assert.Regexp(t, `<title>4\d rows: 9\d\.\d</title>`, page, "the learning curve ends near the top")
	assert.NotRegexp(t, `<script|<i>|src=|href=|NaN|ZgotmplZ`, page)

	f.succeed("eval one.csv --model model --report page.html")
	assert.Contains(t, f.read("page.html"), "too few labelled reports")
	f.refuse("eval rows.csv --model model --report ./rows.csv", "also an input")
	f.refuse("eval rows.csv --model model --report model", "also an input")
	f.refuse("eval rows.csv --model model --report absent/page.html", "cannot be written")
}
