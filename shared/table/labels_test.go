package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// labelsOf reads a CSV file with these label cells, and spells each row's labels as "a + b".
func labelsOf(cells ...string) (labels []string, err error) {
	var file bytes.Buffer
	records := [][]string{{"text", "labels"}}
	for _, cell := range cells {
		records = append(records, []string{"t", cell})
	}
	if err := csv.NewWriter(&file).WriteAll(records); err != nil {
		return nil, err
	}
	rows, _, err := ReadLabelled("a.csv", &file, Columns{})
	for _, r := range rows {
		labels = append(labels, strings.Join(r.Labels, " + "))
	}
	return labels, err
}

func TestLabelCells(t *testing.T) {
	for _, c := range [][2][]string{
		{{"a,b", "a、b", "a，b", "a; b", "a|b", "a\nb", "a,b,", "[a, b]", "a,b,a"}, {"a + b", "a + b", "a + b", "a + b", "a + b", "a + b", "a + b", "a + b", "a + b"}},
		{{"NULL#general", "Sci/Tech", "node.js", "C++", "C", "安全・衛生", "[]"}, {"NULL#general", "Sci/Tech", "node.js", "C++", "C", "安全・衛生", ""}},
		{{"原因", "措置", "原因/措置", "措置・原因", "原因　措置"}, {"原因", "措置", "原因 + 措置", "措置 + 原因", "原因 + 措置"}},
		{{"a", "b", "a b", "b a", "a  b", "a rare", "new odd"}, {"a", "b", "a + b", "b + a", "a + b", "a + rare", "new + odd"}},
		{{"React,Native", "React Native"}, {"React + Native", "React Native"}},
		{{"Business", "Small Business"}, {"Business", "Small Business"}},
		{{"law, order", "law, order; sport", "a,b;c"}, {"law, order", "law, order + sport", "a + b + c"}},
		{{"原因(人、設備)、措置"}, {"原因(人、設備) + 措置"}},
		{{"安全", "安全・衛生", `["安全・衛生"]`}, {"安全", "安全・衛生", "安全・衛生"}},
		{{"ﾎﾟﾝﾌﾟ", " ポンプ", "ホ\u309aンフ\u309a", "原　因", "原因", "原因"}, {"ポンプ", "ポンプ", "ポンプ", "原因", "原因", "原因"}},
		{{"ＩＴ", "ＩＴ", "IT", "it", "①", "1"}, {"ＩＴ", "ＩＴ", "ＩＴ", "it", "①", "1"}},
	} {
		labels, err := labelsOf(c[0]...)
		require.NoError(t, err)
		assert.Equal(t, c[1], labels)
	}
}

func TestDoubtfulJoinerIsRefused(t *testing.T) {
	_, err := labelsOf("措置", "原因/措置")
	assert.ErrorContains(t, err, `row 3: "原因/措置" could be one label or several`)
}

func TestJSONLabelsAreNeverSplit(t *testing.T) {
	const file = `{"text":"t","labels":["a","b","a,b","a/b",3]}` + "\n" + `{"text":"u","labels":"a;b"}`
	assert.Equal(t, []string{"t=a+b+a,b+a/b+3", "u=a;b"}, read(t, "a.jsonl", file, Columns{}))
}

func TestJoinedLabelsReadBack(t *testing.T) {
	all := []string{"a", "b", "a/b", "a b", "Sci/Tech", "x,y", "x;y", "-", "[1]", `"q"`, "(p", "q)", "安全", "安全・衛生"}
	join := LabelJoiner(all)
	assert.Equal(t, "a,Sci/Tech", join([]string{"a", "Sci/Tech"}))
	singles, pairs := [][]string{nil}, [][]string{}
	for i, a := range all {
		singles = append(singles, []string{a})
		for _, b := range all[:i] {
			pairs = append(pairs, []string{b, a})
		}
	}
	for _, sets := range [][][]string{singles, pairs} {
		var cells, want []string
		for _, set := range sets {
			cells, want = append(cells, join(set)), append(want, strings.Join(set, " + "))
		}
		labels, err := labelsOf(cells...)
		require.NoError(t, err)
		assert.Equal(t, want, labels)
	}
}

func TestLabelLimit(t *testing.T) {
	var cells []string
	for i := range 3 * MaxLabels {
		cells = append(cells, fmt.Sprint("label", i))
	}
	_, err := labelsOf(cells[:MaxLabels]...)
	require.NoError(t, err)
	_, err = labelsOf(cells[:MaxLabels+1]...)
	assert.ErrorContains(t, err, "more than 10000 different labels")
	_, err = labelsOf(cells...)
	assert.ErrorContains(t, err, "row 20002: more than 10000", "stops before the end")
}
