// Package traintest gives tests the tiny encoders that transformers saved, with its results for them.
package traintest

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/token"
	"shiwake/trainer/job"
	"shiwake/trainer/pretrained"
	"shiwake/trainer/weights"
)

// Encoders names the tiny encoders. They have 3 layers of width 32 and a window of 64 tokens.
var Encoders = []string{"bert", "xlm-roberta", "modernbert", "bert-japanese"}

// Testdata returns a path under trainer/testdata.
func Testdata(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "testdata", filepath.Join(elements...))
}

// Golden is a tiny encoder with what testdata/make_encoders.py computed for it.
type Golden struct {
	Model     *weights.Model[weights.Array] `json:"-"`
	Tokenizer *token.Tokenizer              `json:"-"`

	Texts  []string
	IDs    [][]int32
	Pooled [][]float32 // the mean of the last hidden states
	First  [][]float32 // the last hidden state of the first token
	Step   struct {    // one training step; bert only
		job.SelfTraining
		Lambda     float32
		Depth      int
		Partners   []int
		Labels     [][]int
		Thresholds []float32
		Ramp       float64
		Head       [4][]float32
		Results    map[string]struct {
			Loss     float32
			Gradient []float32 // of the first layer's feed-forward norm gain
		}
	}
}

// Load reads one of Encoders.
func Load(t *testing.T, name string) *Golden {
	t.Helper()
	source, err := pretrained.Locate(context.Background(), Testdata("encoders", name))
	require.NoError(t, err)
	data, err := os.ReadFile(filepath.Join(source.Dir, "golden.json"))
	require.NoError(t, err)
	g := &Golden{}
	require.NoError(t, json.Unmarshal(data, g))

	spec, err := source.Tokenizer()
	require.NoError(t, err)
	data, err = spec.MarshalBinary()
	require.NoError(t, err)
	g.Tokenizer, err = token.Load(data)
	require.NoError(t, err)
	ids := make([]int32, g.Tokenizer.Size())
	for i := range ids {
		ids[i] = int32(i)
	}
	g.Model, err = source.Encoder(ids)
	require.NoError(t, err)
	return g
}

// Examples returns the golden texts as rows of one window each.
func (g *Golden) Examples() []*job.Example {
	examples := make([]*job.Example, len(g.IDs))
	for i, ids := range g.IDs {
		examples[i] = &job.Example{Windows: [][]int32{ids}}
		if g.Step.Labels != nil {
			examples[i].Labels = g.Step.Labels[i]
		}
	}
	return examples
}
