package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// command runs a whole command line in the fixture's folder.
func (f classifyFixture) command(line string) (out, log string, err error) {
	var stdout, stderr strings.Builder
	err = Run(f.Context(), strings.Fields(line), strings.NewReader(""), &stdout, &stderr)
	return stdout.String(), stderr.String(), err
}

func (f classifyFixture) succeed(line string) (out, log string) {
	out, log, err := f.command(line)
	require.NoError(f, err)
	return out, log
}

func (f classifyFixture) refuse(line, message string) {
	_, _, err := f.command(line)
	assert.ErrorContains(f, err, message, line)
}

func TestInspect(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{
		"train.csv": "doc,text,labels\na,Ａ系が停止した。,状況\na,摩耗のため交換した。,措置;原因\nb,A系が停止した。,原因\n" +
			"b,摩耗のため交換した。,原因;措置\nc,以上。,[]\n",
		"dev.csv":  "doc,text,labels\nc,点検した。,措置\nd,以上。,[]\n",
		"more.txt": "点検した。異音がした。\n",
	})
	out, _ := f.succeed("inspect train.csv dev.csv more.txt --json")
	assert.JSONEq(t, `{"rows": 5, "reports": 3, "unit": "sentence", "labels": {"状況": 1, "原因": 3, "措置": 2},
		"rows_without_labels": 1, "rows_with_several_labels": 2, "pairs": [{"labels": ["原因", "措置"], "rows": 2}],
		"lengths": {"shortest": 3, "median": 8, "p95": 10, "longest": 10}, "duplicates": 2,
		"conflicts": [{"text": "Ａ系が停止した。", "variants": [{"labels": ["状況"], "lines": [2]}, {"labels": ["原因"], "lines": [4]}]}],
		"overlaps": [{"files": ["train.csv", "dev.csv"], "lines": [3], "reports": ["c"]},
			{"files": ["train.csv", "more.txt"], "lines": [], "reports": []},
			{"files": ["dev.csv", "more.txt"], "lines": [1], "reports": []}]}`, out)

	out, _ = f.succeed("inspect train.csv dev.csv")
	assert.Contains(t, out, "3  "+strings.Repeat("#", 30)+`  "原因"`)
	assert.Contains(t, out, `["原因"] on rows (4)`)
	assert.Contains(t, out, "Rows of dev.csv whose text is also in train.csv: 1 (3)")
	f.refuse("inspect train.csv absent.csv", "absent.csv")
}

func TestInspectDrawsTheLongTail(t *testing.T) {
	var rows strings.Builder
	for i := range 30 {
		fmt.Fprintf(&rows, `{"text": "\u001b[2J", "labels": ["common", "tag%d"]}`+"\n", i)
	}
	out, _ := newClassifyFixture(t, map[string]string{"tags.jsonl": rows.String()}).succeed("inspect tags.jsonl")
	assert.Regexp(t, `1  # +21 to 50\n(.*\n){4} +30  #{30}  1\n`, out)
	assert.Contains(t, out, `Labels with at most 20 rows: 30 ("tag0", `)
	assert.NotContains(t, out, "\x1b")
}
