package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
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
)

func drain(r *Reader) (records []Record, err error) {
	defer r.Close()
	for {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return records, err
		}
		records = append(records, record)
	}
}

func texts(t *testing.T, name, content string) (texts []string) {
	t.Helper()
	r, err := Open(name, strings.NewReader(content), Columns{})
	require.NoError(t, err, content)
	records, err := drain(r)
	require.NoError(t, err, content)
	for _, record := range records {
		texts = append(texts, record.Text)
	}
	return texts
}

func TestProseIsOneRecordAsTyped(t *testing.T) {
	for _, prose := range []string{
		"",
		"First, the fan stopped.\r\nThen, we fixed it.\r\n",
		"Name, description\nThe fan, a new one, stopped.\nWe fixed it.\n",
		"件名\tポンプ停止\n状況\tポンプが停止した。\n措置\t交換した。\n",
		"本文\nポンプが停止した。\n",
		"[2026-01-05] \"A\" pump stopped\n[1] fixed\n",
		"{重要} ポンプが停止した。",
		"\"Stop, she said\nand left.",
		strings.Repeat("長い文である。", 50_000),
	} {
		assert.Equal(t, []string{prose}, texts(t, "report.txt", prose))
	}
}

func TestTablesWithoutLabels(t *testing.T) {
	want := []string{"The fan stopped, with a noise.", `A 5" pipe was fitted.`}
	for _, c := range [][2]string{
		{"a.csv", "text\n" + strings.Join(want, "\n")},
		{"a.csv", "What happened\n" + strings.Join(want, "\n")},
		{"a.csv", strings.Join(want, "\n")},
		{"a.csv", "1,\"The fan stopped, with a noise.\"\n2,A 5\" pipe was fitted.\n"},
		{"a.csv", "Log\nwhen,who,what\n2026-01-05 10:00,Kim,\"The fan stopped, with a noise.\"\n2026-01-06 11:00,Lee,A 5\" pipe was fitted.\n"},
		{"a.txt", "No\t不具合内容\n1\t" + want[0] + "\n2\t" + want[1]},
		{"standard input", "id,text\n1,\"" + want[0] + "\"\n2," + want[1]},
		{"standard input", `["The fan stopped, with a noise.", "A 5\" pipe was fitted."]`},
	} {
		assert.Equal(t, want, texts(t, c[0], c[1]), c[1])
	}
	assert.Equal(t, []string{`"Stop" was pressed`}, texts(t, "a.tsv", "id\ttext\n1\t\"Stop\" was pressed"))
	terse := []string{"Pump stopped at night", "Wrong alt text on page"}
	assert.Equal(t, terse, texts(t, "a.csv", "summary,team\n"+terse[0]+",ops\n"+terse[1]+",class\n"), "a row of data is not the header")
	assert.Empty(t, texts(t, "a.csv", ""))
	assert.Empty(t, texts(t, "a.csv", "id,text\n"))
}

func TestRecordsKeepEveryColumn(t *testing.T) {
	r, err := Open("a.csv", strings.NewReader("doc,,text,note\n7,x, a ,n\n,y\n"), Columns{})
	require.NoError(t, err)
	assert.Equal(t, []string{"doc", "B", "text", "note"}, r.Header())
	records, err := drain(r)
	require.NoError(t, err)
	assert.Equal(t, []Record{
		{Text: " a ", Doc: "7", Line: 2, Cells: []string{"7", "x", " a ", "n"}},
		{Doc: "7", Line: 3, Cells: []string{"", "y", "", ""}},
	}, records)
}

func TestLines(t *testing.T) {
	records, err := drain(OpenLines("a.txt", strings.NewReader("a, \"b\r\n\r\nc")))
	require.NoError(t, err)
	assert.Equal(t, []Record{{Text: `a, "b`, Line: 1, Cells: []string{`a, "b`}}, {Text: "c", Line: 3, Cells: []string{"c"}}}, records)
}

func TestCellsMatchEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "語", " ", ",", ";", "\t", "\n", `"`, `""`, "'", "=", "-1"}
	for _, separator := range ",;\t" {
		rows := [][]string{{"id", "text", "note"}}
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		w.Comma, w.UseCRLF = separator, separator == ','
		require.NoError(t, w.Write(rows[0]))
		for range 1000 {
			cells := []string{"1", "", ""}
			for range random.IntN(12) {
				cells[1+random.IntN(2)] += pieces[random.IntN(len(pieces))]
			}
			rows = append(rows, cells)
			require.NoError(t, w.Write([]string{"1", Guard(cells[1]), Guard(cells[2])}))
		}
		w.Flush()
		r, err := Open("a.csv", &file, Columns{})
		require.NoError(t, err)
		records, err := drain(r)
		require.NoError(t, err)
		require.Len(t, records, 1000)
		for i, record := range records {
			require.Equal(t, rows[i+1], record.Cells)
		}
	}
}

func TestLongLinesAndLateShiftJIS(t *testing.T) {
	long := strings.Repeat("表示ソフト, 能力", 20_000)
	file := "id\ttext\n" + strings.Repeat("1\tplain\n", 20_000) + "2\t" + long
	all := texts(t, "a.tsv", encode(t, japanese.ShiftJIS, file))
	assert.Equal(t, long, all[len(all)-1])
}

func TestOtherEncodingsThatAreValidShiftJIS(t *testing.T) {
	for other, lines := range map[encoding.Encoding][]string{
		japanese.EUCJP:      {"異音がした。", "異音が出た。", "異音", "停止"},
		charmap.Windows1252: {"The pump didn’t start.", "It ran at 85°C.", "Température élevée.", "Das Gerät steht.", "It cost £20."},
	} {
		for _, line := range lines {
			data := encode(t, other, "id,text\n1,fine\n2,"+line+"\n")
			read, err := japanese.ShiftJIS.NewDecoder().Bytes([]byte(data))
			require.NoError(t, err)
			require.NotContains(t, string(read), "\uFFFD", "%s is to be valid Shift_JIS", line)
			_, err = Open("a.csv", bytes.NewReader([]byte(data)), Columns{})
			assert.ErrorContains(t, err, "3: read as Shift_JIS", line)
		}
	}
	for _, lines := range [][]string{{"漏水", "A系配管腐食"}, {"ﾎﾟﾝﾌﾟ ﾃｲｼ", "ﾊﾞﾙﾌﾞを交換"}, {"It ran at 85℃"}} {
		assert.Equal(t, lines, texts(t, "a.csv", encode(t, japanese.ShiftJIS, "id,text\n1,"+strings.Join(lines, "\n2,"))))
	}
}

// endless repeats a string for ever.
type endless struct {
	unit string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.unit[e.at:])
	e.at = (e.at + n) % len(e.unit)
	return n, nil
}

func TestEndlessInput(t *testing.T) {
	for _, c := range [][4]string{
		{"a.txt", "", "a", "16 MiB"},
		{"a.txt", "", "Some prose.\n", "16 MiB"},
		{"a.csv", "id,text\n1,\"open\n", "2,more rows and more rows\n", "row 2: this text or row is over the limit"},
		{"a.jsonl", `{"text":"`, "a b ", "16 MiB"},
		{"a.csv", "id,text\n" + strings.Repeat(",", MaxColumns) + "\n", "1,a\n", "more than 16384 columns"},
	} {
		r, err := Open(c[0], io.MultiReader(strings.NewReader(c[1]), &endless{unit: strings.Repeat(c[2], 500)}), Columns{})
		if err == nil {
			_, err = drain(r)
		}
		assert.ErrorContains(t, err, c[3])
	}
	r, err := Open("a.csv", io.MultiReader(strings.NewReader("id,text\n"), &endless{unit: "1,a\n"}), Columns{})
	require.NoError(t, err)
	record, err := r.Next()
	require.NoError(t, err)
	assert.Equal(t, "a", record.Text, "rows come before the end")
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	broken := errors.New("disk fault")
	for _, start := range []string{"text,labels\n" + strings.Repeat("a,x\n", 500), strings.Repeat(`{"text":"a","labels":[]}`+"\n", 500)} {
		_, _, err := ReadLabelled("a", io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken)), Columns{})
		assert.ErrorIs(t, err, broken)
	}
}

func TestFiles(t *testing.T) {
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	for _, name := range []string{"b.TXT", "a/c.xlsx", "a/~$c.xlsx", ".git/d.txt", "e/photo.jpg"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(in(name)), 0o755))
		require.NoError(t, os.WriteFile(in(name), nil, 0o644))
	}
	files, skipped, err := Files([]string{root})
	require.NoError(t, err)
	assert.Equal(t, []string{in("a/c.xlsx"), in("b.TXT")}, files)
	assert.Equal(t, []string{in("e/photo.jpg")}, skipped)
	_, _, err = Files([]string{in("e")})
	assert.ErrorContains(t, err, "the folder has no")
}

func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("testdata/[a-z]*.*")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(data, true)
	}
	f.Add([]byte("sep=;\n文;ラベル;\n;a;b\nt;x;['a/b']\n"), false)
	f.Add([]byte(`[{}, "a", {"doc":1,"text":null}]`), false)
	f.Fuzz(func(t *testing.T, data []byte, isCSV bool) {
		name := map[bool]string{true: "a.csv", false: "a"}[isCSV]
		rows, _, _ := ReadLabelled(name, bytes.NewReader(data), Columns{})
		for _, r := range rows {
			require.NotEmpty(t, r.Text)
			require.NotContains(t, r.Labels, "")
		}
		if r, err := Open(name, bytes.NewReader(data), Columns{}); err == nil {
			width := len(r.Header())
			records, _ := drain(r)
			for _, record := range records {
				require.GreaterOrEqual(t, len(record.Cells), width)
			}
		}
	})
}
