package table

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

// brief spells rows as "doc:text=label+label".
func brief(rows []Row) (lines []string) {
	for _, r := range rows {
		lines = append(lines, strings.TrimPrefix(r.Doc+":", ":")+r.Text+"="+strings.Join(r.Labels, "+"))
	}
	return lines
}

func read(t *testing.T, name, content string, named Columns) []string {
	t.Helper()
	rows, _, err := ReadLabelled(name, strings.NewReader(content), named)
	require.NoError(t, err)
	return brief(rows)
}

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestSamplesGiveTheSameRows(t *testing.T) {
	want := []string{
		"排気ファンが異音とともに停止した。=状況",
		"ベルトの摩耗が原因のため、新品に交換した。=原因+措置",
		"①号機は髙橋㈱の製品である。=その他",
		"増し締めを行い、\n漏れを止めた。=措置",
	}
	paths, err := filepath.Glob("testdata/[a-z]*.*")
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(paths), 6)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, name := range []string{path, "standard input"} {
			rows, _, err := ReadLabelled(name, iotest.OneByteReader(bytes.NewReader(data)), Columns{})
			require.NoError(t, err, path)
			assert.Equal(t, want, brief(rows), path)
		}
	}
}

func TestWaysToSaveATable(t *testing.T) {
	const body = "ファンが停止した。,状況\n摩耗のため交換した。,\"原因,措置\"\n"
	const clean = "text,labels\n" + body
	const ticks = "ファンが停止した。,%[1]s,%[2]s,%[2]s\n摩耗のため交換した。,%[2]s,%[1]s,%[1]s\n"
	const tickHeader = "文,状況,原因,措置\n"
	for name, content := range map[string]string{
		"CRLF":                  strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end":      strings.TrimSpace(clean),
		"DOS end of file":       clean + "\x1a",
		"NUL padding":           strings.Replace(clean, "。", "。\x00\x00", 1),
		"Shift_JIS":             encode(t, japanese.ShiftJIS, clean),
		"UTF-16BE":              encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"semicolons":            "text;labels\nファンが停止した。;状況\n摩耗のため交換した。;原因,措置\n",
		"bars":                  "text|labels\nファンが停止した。|状況\n摩耗のため交換した。|原因、措置\n",
		"separator hint":        "sep=,\n" + clean,
		"spaces":                strings.NewReplacer("t,l", "t, l", "。,", "。 , ").Replace(clean),
		"titles":                "障害一覧\n\n作成者,保全課\n注,この表は社外秘である。\n" + clean,
		"empty rows":            "text,labels\n,\n  \n" + body + ",\n",
		"joined files":          strings.Replace(clean, "状況\n", "状況\n\ufefftext,labels\n", 1),
		"trailing separators":   "text,labels\n" + strings.ReplaceAll(body, "\n", ",\n"),
		"full-width header":     "Ｔｅｘｔ,ＬＡＢＥＬ\n" + body,
		"Japanese header":       "障害の内容,分類（複数可）\n" + body,
		"unknown text name":     "何が起きたか,ラベル\n" + body,
		"data frame":            ",text,labels\n0,ファンが停止した。,['状況']\n1,摩耗のため交換した。,\"['原因', '措置']\"\n",
		"numbered columns":      "本文,ラベル1,ラベル2\nファンが停止した。,状況,\n摩耗のため交換した。,原因,措置\n",
		"ticks beside labels":   "text,labels,済,要\nファンが停止した。,状況,○,○\n摩耗のため交換した。,原因|措置,,○\n",
		"1 and 0":               tickHeader + fmt.Sprintf(ticks, "1", "0"),
		"1.0 and 0.0":           tickHeader + fmt.Sprintf(ticks, "1.0", "0.0"),
		"exponents":             tickHeader + fmt.Sprintf(ticks, "1.00E+00", "0.00E+00"),
		"TRUE and FALSE":        tickHeader + fmt.Sprintf(ticks, "TRUE", "False"),
		"circles and crosses":   tickHeader + fmt.Sprintf(ticks, "◯", "×"),
		"circles and x":         tickHeader + fmt.Sprintf(ticks, "○", "ｘ"),
		"x alone":               tickHeader + fmt.Sprintf(ticks, "X", ""),
		"emoji and dashes":      tickHeader + fmt.Sprintf(ticks, "✔\ufe0f", "－"),
		"names as ticks":        tickHeader + "ファンが停止した。,状況,,\n摩耗のため交換した。,,原因,措置\n",
		"group above the ticks": "文,ラベル,,\n,状況,原因,措置\n" + fmt.Sprintf(ticks, "○", ""),
		"groups above names":    "入力,判定,,\n" + tickHeader + fmt.Sprintf(ticks, "○", ""),
		"unused rows of a form": tickHeader + fmt.Sprintf(ticks, "TRUE", "FALSE") + ",FALSE,FALSE,FALSE\n",
		"JSON array":            "[\n {\"Text\": \"ファンが停止した。\",\n  \"label\": \"状況\"},\n {\"label\": [\"原因\", \"措置\"], \"Text\": \"摩耗のため交換した。\"}\n]",
		"JSON ticks":            `{"text":"ファンが停止した。","状況":true}` + "\n" + `{"text":"摩耗のため交換した。","原因":1,"措置":1}`,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, []string{"ファンが停止した。=状況", "摩耗のため交換した。=原因+措置"}, read(t, "a.csv", content, Columns{}))
		})
	}
}

func TestReportIDs(t *testing.T) {
	table := func(name string, ids ...string) (csv string) {
		csv = name + ",text,labels\n"
		for _, id := range ids {
			csv += id + ",t,l\n"
		}
		return csv
	}
	grouped, alone := []string{"7:t=l", "7:t=l", "8:t=l"}, []string{"t=l", "t=l", "t=l"}
	assert.Equal(t, grouped, read(t, "a.csv", table("doc", "7", "７", "8"), Columns{}))
	assert.Equal(t, grouped, read(t, "a.csv", table("報告書No.", "7", "", "8"), Columns{}))
	assert.Equal(t, grouped, read(t, "a.csv", table("Report ID", "7", "〃", "8"), Columns{}))
	assert.Equal(t, grouped, read(t, "a.csv", table("No.", "7", "", "8"), Columns{}))
	assert.Equal(t, grouped, read(t, "a.csv", table("伝票", "7", "", "8"), Columns{Doc: "伝票"}))
	assert.Equal(t, alone, read(t, "a.csv", table("No.", "1", "2", "3"), Columns{}), "row numbers")
	assert.Equal(t, alone, read(t, "a.csv", table("No.", "1", "2", "1"), Columns{}), "sentence numbers")
	late := read(t, "a.jsonl", strings.Repeat(`{"text":"t","labels":[]}`+"\n", 300)+`{"doc":7,"text":"t","labels":[]}`, Columns{})
	assert.Equal(t, "7:t=", late[300])
	assert.Equal(t, []string{"7:t=l", "u="}, read(t, "a.jsonl", `{"doc":7,"text":"t","labels":["l"]}`+"\n"+`{"text":"u","labels":[]}`, Columns{}))
}

func TestNamedColumns(t *testing.T) {
	const table = "一覧\n甲,乙,丙,丁,戊\none,two,\"a,b\",○,1\nthree,four,c,0,1\n"
	assert.Equal(t, []string{"two=a+b", "four=c"}, read(t, "a.csv", table, Columns{Text: "乙", Labels: "丙"}))
	assert.Equal(t, []string{"one=丁", "three="}, read(t, "a.csv", table, Columns{Text: "甲", Labels: "丁"}))
	assert.Equal(t, []string{"one=丁+戊", "three=戊"}, read(t, "a.csv", table, Columns{Text: "A", Labels: "丁, 戊"}))
	assert.Equal(t, []string{"止まった。=状況", "直した。=措置"}, read(t, "a.csv", "止まった。,状況\n直した。,措置\n", Columns{Text: "A", Labels: "B"}))
	assert.Equal(t, []string{"a=0", "b=1"}, read(t, "a.csv", "text,label\na,0\nb,1\n", Columns{}), "class numbers are not ticks")
	assert.Equal(t, []string{"a=0", "b=1", "c=2"}, read(t, "a.csv", "text,y\na,0\nb,1\nc,2\n", Columns{Labels: "y"}))
}

func TestChoiceAndLinesAreReported(t *testing.T) {
	rows, chosen, err := ReadLabelled("a.csv", strings.NewReader("題\n管理番号,本文,状況,原因,担当\n1,\"a\nb\",○,,甲\n\n,c,,○,乙\n"), Columns{})
	require.NoError(t, err)
	assert.Equal(t, "text: 本文; labels: 状況,原因; report id: 管理番号", chosen.String())
	assert.Equal(t, []int{3, 6}, []int{rows[0].Line, rows[1].Line})

	rows, _, err = ReadLabelled("a.json", strings.NewReader("[\n{\"text\":\"a\",\n\"labels\":[]},\n\n{\"text\":\"b\",\"labels\":[]}]"), Columns{})
	require.NoError(t, err)
	assert.Equal(t, []int{2, 5}, []int{rows[0].Line, rows[1].Line})
}

func TestRefusals(t *testing.T) {
	const good = `{"text":"a","labels":["x"]}` + "\n"
	for _, c := range [][3]string{
		{"a.csv", "", "no rows"},
		{"a.csv", "text,labels\n", "no rows"},
		{"a.csv", "text,labels\n\"a\nb\",x\nc,\nd,-\n", "a.csv, row 3 (line 4): this row has no label, like 1 more (row 4 (line 5))"},
		{"a.csv", "text,a,b\nt,1,0\nu,0,1\nv,,\n", "row 4: this row has no label; give it one, put 0 or ×"},
		{"a.csv", "text,a,b,c\nt,1,,0\nu,,1,0\nv,,,0\n", "row 4: this row has no label"},
		{"a.csv", "text,labels\na,x\n,y\n", "row 3: the text in column \"text\" is empty"},
		{"a.csv", "text,labels\na,x\n\"b,y\nc,z\n", "row 3: the quote that opens \"b,y is not closed"},
		{"a.csv", "text,labels\na,x\n\"b,y\nc,z\nd,\"x,y\"\n", "row 3: the quote that opens"},
		{"a.csv", "text,labels\na,x\nb, c,y\n", "row 3: 3 cells under 2 columns"},
		{"a.csv", "text,labels,note\na,x,\nb, c,y,\n", "row 3: 4 cells under 3 columns"},
		{"a.csv", "text,a,b\nt,○,\nu,△,○\nv,○,\n", `row 3: "△" in column "a" is not a tick`},
		{"a.csv", "text,a,b,c\nt,○,,\nu,,○,▲\n", `row 3: "▲" in column "c" is not a tick`},
		{"a.csv", "text,a,b,c\nt,1,0,0\nu,0,1,0\nv,0,0,2\n", `row 4: "2" in column "c" is not a tick`},
		{"a.csv", "text,a,b\nt,○,x\nu,○,\n", `"x" could mean yes or no`},
		{"a.csv", "text,担当,済\nt,甲,○\n", `cannot tell which column holds the labels; choose from "text", "担当", "済" with --labels-column`},
		{"a.csv", "text,分類,a,b\nt,電気,○,\nu,機械,,○\n", "or in the columns of ticks"},
		{"a.csv", "text,label,tags\nt,a,b\n", "could each hold the labels"},
		{"a.csv", "現象,対策,labels\nファンが停止した。,ベルトを交換した。,x\n", "--text-column"},
		{"a.csv", "text,Text,labels\na,b,x\n", "columns A and B could both hold the text"},
		{"a.csv", "id,author,labels\n1,Kim,x\n", "--text-column"},
		{"a.csv", "text,labels\nt," + strings.Repeat("x", MaxLabelLength+1), "longer than 200 characters"},
		{"a.csv", encode(t, charmap.Windows1252, "text,labels\ncafé,x\n"), "line 2: this is not text in UTF-8"},
		{"a.csv", encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "text,labels\na,x\n"), "line 1: this is not text"},
		{"a.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as XLSX"},
		{"a.xlsx", "PK\x03\x04 cut short", "not a readable XLSX workbook"},
		{"a.jsonl", good + `{"text":"b"}`, "line 2: this row has no label"},
		{"a.jsonl", good + `{"text":"b","labels":null}`, "line 2: this row has no label"},
		{"a.jsonl", good + `{"text":"b","labels":[""]}`, "line 2: a label's name is empty"},
		{"a.jsonl", good + `{"text":"b","labels":{"x":1}}`, "line 2: the labels are not a list"},
		{"a.jsonl", good + `{"labels":["x"]}`, `line 2: this row has no string "text"`},
		{"a.jsonl", good + `{"text":"","labels":["x"]}`, "line 2: the text in column"},
		{"a.jsonl", good + "{\"text\":\"b\"\n" + good, "line 2: this row is not valid JSON"},
		{"a.jsonl", good + `{"text":"b`, "line 2: this row is not valid JSON"},
		{"a.json", "[" + good, "not valid JSON"},
		{"a.jsonl", strings.Repeat(`{"text":"t","a":1,"b":0}`+"\n", 300) + `{"text":"t","a":1,"c":1}`, `line 301: there is a tick in "c"`},
		{"a.jsonl", good + "7\n", "line 2: this row is not a JSON object"},
	} {
		_, _, err := ReadLabelled(c[0], strings.NewReader(c[1]), Columns{})
		assert.ErrorContains(t, err, c[2], c[1])
	}
}
