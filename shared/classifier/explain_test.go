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
	e, err := c.Explain(string(text), "b")
	require.NoError(t, err)
	require.Len(t, e.Words, 4)
	for _, word := range e.Words {
		assert.Equal(t, string(text[word.Start:word.End]), word.Text)
		assert.NotZero(t, word.Weight)
		assert.InDelta(t, logOdds(string(text))-logOdds(string(text[:word.Start])+string(text[word.End:])), word.Weight, 1e-4)
	}
}

func TestExplainReadsALongTextOnlyAFewTimes(t *testing.T) {
	text := strings.Repeat("the pump stopped ", 200) + "end"
	e, err := explainer(t).Explain(text, "a")
	require.NoError(t, err)
	require.Len(t, e.Words, 8)
	assert.Equal(t, []int{0, len(text)}, []int{e.Words[0].Start, e.Words[7].End})
}

func TestExplainOfNothing(t *testing.T) {
	e, err := explainer(t).Explain(" 。", "a")
	require.NoError(t, err)
	assert.Empty(t, e.Words)
	_, err = explainer(t).Explain("pump", "c")
	assert.ErrorContains(t, err, `no label "c"`)
}

func TestExplainWithoutALabelTakesTheHighest(t *testing.T) {
	c := explainer(t)
	e, err := c.Explain("pump stopped", "")
	require.NoError(t, err)
	scores := classifyOne(t, c, "pump stopped", classifier.Options{}).Scores
	assert.Equal(t, max(scores["a"], scores["b"]), e.Score)
	named, err := c.Explain("pump stopped", e.Label)
	require.NoError(t, err)
	assert.Equal(t, named, e)
}
