package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/place"
)

func TestBatchesDoNotChangeAReportsScores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // batches of 128 rows
	rows := "doc,text\n"
	var texts, docs []string
	for doc, length := range []int{100, 60, place.MaxSentences + 50, 3} {
		for range length {
			texts, docs = append(texts, "とまった。"), append(docs, fmt.Sprint(doc))
			rows += fmt.Sprintf("%d,とまった。\n", doc)
		}
	}
	f := newClassifyFixture(t, map[string]string{"rows.csv": rows})
	model := modeltest.Model(modeltest.Families[0], "状況", "措置")
	model.Places = place.Table{Priors: []float32{0.5, 0.5}, Shares: make([]float32, 2*place.Places)}
	for i := range model.Places.Shares {
		model.Places.Shares[i] = 0.49 + 0.001*float32(i)
	}
	require.NoError(t, os.WriteFile("model", modeltest.Bytes(model), 0o644))
	whole, err := classifier.Open("model")
	require.NoError(t, err)
	want, err := whole.Classify(texts, classifier.Options{NoSplit: true, Docs: docs})
	require.NoError(t, err)
	require.NotEqual(t, want[100], want[159])

	lines := json.NewDecoder(strings.NewReader(f.output("", "rows.csv", "--no-split", "--format", "jsonl")))
	for i := range want {
		var got classifier.Result
		require.NoError(t, lines.Decode(&got))
		require.Equal(t, want[i].Scores, got.Scores, i)
	}
}
