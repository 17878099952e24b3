package classifier_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/lexicon"
	"shiwake/shared/modelfile"
	"shiwake/shared/place"
)

// These files of format version 1 stand for those that users keep. Nothing regenerates them or
// their answers: if a test here fails, mend the code. A new format gets files of its own.
//
//   - sentences: a tiny BERT trained on the bundled corpus; WordPiece, 3- and 8-bit tables, a lexicon, places and lifts.
//   - documents: a random ModernBERT; Unigram with a character map, a 2-bit table, first-token pooling, a lexicon with a lead.
//
// The texts are model-written.
const (
	version1       = "testdata/version1/"
	version1Digest = "b530f1a5bea9ce015d8ff8c4570f0f7b315290a571aefd18e390df0492b84792"
)

func readVersion1(t *testing.T, name string) []byte {
	data, err := os.ReadFile(version1 + name)
	require.NoError(t, err)
	return data
}

func TestVersion1FilesAreUntouched(t *testing.T) {
	digest := sha256.New()
	for _, name := range []string{"documents.jsonl", "documents.safetensors", "sentences.jsonl", "sentences.safetensors"} {
		digest.Write(readVersion1(t, name))
	}
	assert.Equal(t, version1Digest, fmt.Sprintf("%x", digest.Sum(nil)))
}

// drift leaves room for another order of rounding, and for nothing else.
const drift = 0.002

// largestChange compares c's answers with those recorded. Another label or sentence counts as 1.
func largestChange(t *testing.T, c *classifier.Classifier, name string) (largest float64) {
	units := func(r classifier.Result) []classifier.Sentence {
		return append(r.Sentences, classifier.Sentence{Labels: r.Labels, Scores: r.Scores})
	}
	for line := range strings.Lines(string(readVersion1(t, name+".jsonl"))) {
		var recorded struct {
			Text   string
			Result classifier.Result
		}
		require.NoError(t, json.Unmarshal([]byte(line), &recorded))
		result, err := c.ClassifyText(recorded.Text)
		require.NoError(t, err)
		if !slices.EqualFunc(units(recorded.Result), units(result), func(want, got classifier.Sentence) bool {
			for label, score := range want.Scores {
				largest = max(largest, math.Abs(float64(score-got.Scores[label])))
			}
			return want.Start == got.Start && want.End == got.End && slices.Equal(want.Labels, got.Labels)
		}) {
			return 1
		}
	}
	return largest
}

func TestVersion1FilesGiveTheRecordedAnswers(t *testing.T) {
	for _, name := range []string{"sentences", "documents"} {
		c, err := classifier.Open(version1 + name + ".safetensors")
		require.NoError(t, err)
		assert.Less(t, largestChange(t, c, name), drift, name)
	}
}

// A reader that skipped an optional part would not pass the test above.
func TestVersion1AnswersNeedEveryPart(t *testing.T) {
	for part, c := range map[string]struct {
		name string
		drop func(*modelfile.Model)
	}{
		"lexicon": {"sentences", func(m *modelfile.Model) { m.Lexicon = lexicon.Table{} }},
		"places":  {"sentences", func(m *modelfile.Model) { m.Places = place.Table{} }},
		"lifts":   {"sentences", func(m *modelfile.Model) { m.Places.Lifts = nil }},
		"biases":  {"sentences", func(m *modelfile.Model) { m.Encoder.Layers[0].Down.Bias = nil }},
		"lead":    {"documents", func(m *modelfile.Model) { m.Lexicon.Lead = false }},
		"pooling": {"documents", func(m *modelfile.Model) { m.Encoder.Pooling = modelfile.MeanPooling }},
		"reach":   {"documents", func(m *modelfile.Model) { m.Encoder.Attention[1].Reach = 0 }},
	} {
		m, err := modelfile.Read(readVersion1(t, c.name+".safetensors"))
		require.NoError(t, err)
		c.drop(m)
		assert.Greater(t, largestChange(t, mustLoad(t, m), c.name), drift, part)
	}
}
