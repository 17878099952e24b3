package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/table"
)

// classifyFixture is a working folder with a random sentence model in it.
type classifyFixture struct {
	*testing.T
	model *classifier.Classifier
}

func newClassifyFixture(t *testing.T, files map[string]string) classifyFixture {
	t.Chdir(t.TempDir())
	files["model"] = string(modeltest.Bytes(modeltest.Model(modeltest.Families[0], "状況", "原因", "措置")))
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o644))
	}
	model, err := classifier.Open("model")
	require.NoError(t, err)
	return classifyFixture{t, model}
}

func (f classifyFixture) run(ctx context.Context, in io.Reader, out io.Writer, args ...string) error {
	return Run(ctx, append([]string{"classify", "--model", "model"}, args...), in, out, io.Discard)
}

func (f classifyFixture) output(in string, args ...string) string {
	var out strings.Builder
	require.NoError(f, f.run(f.Context(), strings.NewReader(in), &out, args...))
	return out.String()
}

func (f classifyFixture) failure(args ...string) error {
	return f.run(f.Context(), strings.NewReader(""), io.Discard, args...)
}

func (f classifyFixture) result(text string, o classifier.Options) classifier.Result {
	results, err := f.model.Classify([]string{text}, o)
	require.NoError(f, err)
	return results[0]
}

func (f classifyFixture) cells(output string) [][]string {
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(output, "\uFEFF"))).ReadAll()
	require.NoError(f, err)
	return rows
}

const typedReport = " ポンプが停止した。\r\n軸受を交換した。\n"

func TestClassifyStandardInput(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{})
	want := f.result(typedReport, classifier.Options{})
	require.Len(t, want.Sentences, 2)
	assert.Equal(t, string(want.AppendJSON(nil))+"\n", f.output(typedReport, "--format", "jsonl"))
	assert.Regexp(t, `^[^\t\n]+\tポンプが停止した。\n[^\t\n]+\t軸受を交換した。\n$`, f.output(typedReport))
	assert.Regexp(t, `^[^\t\n]+\ta \[31m\t(\S+ \d\.\d\d(, |\n)){3}$`, f.output("a\x1b[31m", "--all-scores", "--no-split"))
	assert.Equal(t, 2, strings.Count(f.output(typedReport, "--lines", "--format", "jsonl"), "\n"))
}

func TestClassifyKeepsOrderAndColumns(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{})
	const rows = 700
	var in strings.Builder
	for i := range rows {
		fmt.Fprintf(&in, `{"id": %d, "text": "%d番が停止した。直した。", "labels": [ "x" ], "note": null}`+"\n", i, i)
	}
	in.WriteString(`{"text": "", "late": true}`)
	lines := strings.Split(strings.TrimSpace(f.output(in.String(), "--format", "jsonl", "--no-split")), "\n")
	require.Len(t, lines, rows+1)
	for i, line := range lines[:rows] {
		text := fmt.Sprintf("%d番が停止した。直した。", i)
		result, err := json.Marshal(f.result(text, classifier.Options{NoSplit: true}))
		require.NoError(t, err)
		require.Equal(t, fmt.Sprintf(`{"id":%d,"text":%q,"labels (original)":["x"],"note":null,%s`, i, text, result[1:]), line)
	}
	assert.Equal(t, `{"text":"","late":true,"labels":[],"scores":{}}`, lines[rows])
}

func TestClassifyOutputTrainsAsItIs(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{"in.csv": "題\n設備,障害内容,labels\nP-1,\"" + typedReport + "\",x\n"})
	for _, out := range []string{"out.csv", "out.XLSX"} {
		assert.Empty(t, f.output("", "in.csv", "--out", out))
		data, err := os.ReadFile(out)
		require.NoError(t, err)
		rows, _, err := table.ReadLabelled(out, bytes.NewReader(data), table.Columns{})
		require.NoError(t, err)
		require.Len(t, rows, 2)
		for i, sentence := range f.result(typedReport, classifier.Options{}).Sentences {
			assert.Equal(t, []any{sentence.Text, sentence.Labels, "1"}, []any{rows[i].Text, rows[i].Labels, rows[i].Doc})
		}
	}
}

func TestClassifyFolderUnderOneHeader(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{
		"d/a.txt": "止まった。", "d/b.csv": "設備,本文\nP-1,漏れた。\n", "d/c.jsonl": `{"担当":"甲","text":"直した。","設備":"P-2"}`, "d/e.jpg": "\xff",
	})
	rows := f.cells(f.output("", "d", "--format", "csv", "--shape", "report"))
	assert.Equal(t, []string{"file", "text", "設備", "担当", "状況", "原因", "措置", "(no label)"}, rows[0])
	want := [][]string{{"d/a.txt", "止まった。", "", ""}, {"d/b.csv", "漏れた。", "P-1", ""}, {"d/c.jsonl", "直した。", "P-2", "甲"}}
	require.Len(t, rows, 1+len(want))
	for i, row := range rows[1:] {
		assert.Equal(t, want[i], row[:4])
		assert.Contains(t, row[4:], row[1], "the sentence is under a label, or under none")
	}
	assert.Contains(t, f.output("", "d"), "# d/b.csv:2\n")
	assert.Contains(t, f.output("", "d", "--format", "jsonl"), `{"file":"d/a.txt","labels":`)

	redirected, err := os.Create("d/out.csv")
	require.NoError(t, err)
	defer redirected.Close()
	require.NoError(t, f.run(t.Context(), nil, redirected, "d", "--format", "jsonl"))
	data, err := os.ReadFile("d/out.csv")
	require.NoError(t, err)
	assert.Equal(t, 3, bytes.Count(data, []byte("\n")), "the output is not read as input")
}

func TestClassifyFaults(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{
		"two.csv": "現象,対策\nファンが停止した。,ベルトを交換した。\n", "earlier.csv": "earlier",
		"bad.csv": "id,text\n" + strings.Repeat("1,a\n", 300) + "2,\"open\n",
	})
	assert.ErrorContains(t, f.failure("two.csv"), `choose from "現象", "対策" with --text-column`)
	assert.Contains(t, f.output("", "two.csv", "--text-column", "対策"), "\tベルトを交換した。")
	assert.ErrorContains(t, f.failure("missing.txt"), "missing.txt")
	assert.ErrorContains(t, f.failure("two.csv", "--shape", "report"), "--format csv")
	assert.ErrorContains(t, f.failure("two.csv", "--out", "./two.csv"), "also an input")
	assert.ErrorContains(t, f.failure("bad.csv", "--out", "none/out.csv"), "cannot be written")

	assert.ErrorContains(t, f.failure("bad.csv", "--out", "earlier.csv"), "bad.csv, row 302")
	earlier, err := os.ReadFile("earlier.csv")
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(earlier))
	leftovers, err := filepath.Glob(".*.draft-*")
	require.NoError(t, err)
	assert.Empty(t, leftovers)
}

// cancelOnWrite stands for a user who presses Ctrl-C on seeing the first results.
type cancelOnWrite context.CancelFunc

func (cancel cancelOnWrite) Write(p []byte) (int, error) {
	cancel()
	return len(p), nil
}

func TestClassifyStreamsAndStops(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{})
	in, producer := io.Pipe()
	defer in.Close()
	go func() {
		for _, err := io.WriteString(producer, "id,text\n"); err == nil; {
			_, err = io.WriteString(producer, "1,止まった。\n")
		}
	}()
	ctx, cancel := context.WithCancel(t.Context())
	assert.ErrorContains(t, f.run(ctx, in, cancelOnWrite(cancel)), "interrupted", "results come while the input goes on")

	silent, _ := io.Pipe()
	defer silent.Close()
	assert.ErrorContains(t, f.run(ctx, silent, io.Discard), "interrupted", "while waiting for input")
}
