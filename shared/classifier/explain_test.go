package classifier_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

// That the top words of a trained model matter more than random ones is tested in frontend/test.

func explainer(t *testing.T) *classifier.Classifier {
	c, err := classifier.Load(modeltest.Bytes(modeltest.Model(modelfile.BERT, "a", "b")))
	require.NoError(t, err)
	return c
}

func TestExplainWeighsEachWordByLeavingItOut(t *testing.T) {
	c := explainer(t)
	logOdds := func(text string) float64 {
		scores, err := c.Scores([]string{text})
		require.NoError(t, err)
		return math.Log(float64(scores[0][1]) / (1 - float64(scores[0][1])))
	}
	text := []rune("𠮷田の pump was 停止した。")
	words, err := c.Explain(string(text), "b")
	require.NoError(t, err)
	require.Len(t, words, 4)
	for _, word := range words {
		assert.Equal(t, string(text[word.Start:word.End]), word.Text)
		assert.NotZero(t, word.Weight)
		assert.InDelta(t, logOdds(string(text))-logOdds(string(text[:word.Start])+string(text[word.End:])), word.Weight, 1e-4)
	}
}

func TestExplainReadsALongTextOnlyAFewTimes(t *testing.T) {
	text := strings.Repeat("the pump stopped ", 200) + "end"
	words, err := explainer(t).Explain(text, "a")
	require.NoError(t, err)
	require.Len(t, words, 8)
	assert.Equal(t, []int{0, len(text)}, []int{words[0].Start, words[7].End})
}

func TestExplainOfNothing(t *testing.T) {
	words, err := explainer(t).Explain(" 。", "a")
	require.NoError(t, err)
	assert.Empty(t, words)
	_, err = explainer(t).Explain("pump", "c")
	assert.ErrorContains(t, err, `no label "c"`)
}
