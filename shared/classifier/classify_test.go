package classifier_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

const threeSentences = "ポンプが停止した。\r\n  🔧軸受の摩耗が原因。Replaced the bearing."

func manyLabels() *modelfile.Model {
	labels := make([]string, 200)
	for i := range labels {
		labels[i] = "tag " + strconv.Itoa(i)
	}
	m := modeltest.Model(modelfile.BERT, labels...)
	for i := range m.Thresholds {
		m.Thresholds[i] = 0.2 + 0.79*float32(min(i%50, 1)) // a few labels are chosen on a low score
	}
	return m
}

func TestOuterAnswerGathersTheSentences(t *testing.T) {
	m := manyLabels()
	m.Thresholds = slices.Repeat([]float32{0.7}, len(m.Labels))
	c := mustLoad(t, m)
	all := classifier.Options{AllScores: true}
	results, err := c.Classify([]string{"前の文。", threeSentences, "", "後の文。"}, all)
	require.NoError(t, err)
	got := results[1]
	require.Len(t, got.Sentences, 3)

	union, highest := map[string]bool{}, map[string]float32{}
	for _, s := range got.Sentences {
		alone := classifyOne(t, c, s.Text, classifier.Options{NoSplit: true, AllScores: true})
		assert.Equal(t, classifier.Result{Labels: s.Labels, Scores: s.Scores}, alone)
		assert.Less(t, len(s.Labels), len(got.Labels))
		for label, score := range s.Scores {
			union[label] = union[label] || slices.Contains(s.Labels, label)
			highest[label] = max(highest[label], score)
		}
	}
	assert.Equal(t, slices.DeleteFunc(c.Info().Labels, func(label string) bool { return !union[label] }), got.Labels)
	assert.Equal(t, highest, got.Scores)
}

func TestScoresHoldTheChosenAndTheTenHighest(t *testing.T) {
	c := mustLoad(t, manyLabels())
	for _, noSplit := range []bool{false, true} {
		all := classifyOne(t, c, threeSentences, classifier.Options{NoSplit: noSplit, AllScores: true})
		require.Len(t, all.Scores, 200)
		tenth := slices.Sorted(maps.Values(all.Scores))[190]
		maps.DeleteFunc(all.Scores, func(label string, score float32) bool { return score < tenth && !slices.Contains(all.Labels, label) })
		require.Greater(t, len(all.Scores), 10)
		assert.Equal(t, all.Scores, classifyOne(t, c, threeSentences, classifier.Options{NoSplit: noSplit}).Scores)
	}
}

func TestOffsetsCountCodePointsOfTheTextAsGiven(t *testing.T) {
	c := mustLoad(t, modeltest.Model(modelfile.BERT))
	for _, text := range []string{
		threeSentences,
		"\ufeffﾎﾟﾝﾌﾟ㈱が停止。\u3000か\u3099らすが割れた。\n𠮷田が確認。",
		"壊れた\xff\xfe値。\xe3\x81途中で切れた。\xed\xa0\x80の後。",
	} {
		var got classifier.Result
		require.NoError(t, json.Unmarshal(classifyOne(t, c, text, classifier.Options{}).AppendJSON(nil), &got))
		require.Len(t, got.Sentences, 3, text)
		points := []rune(text)
		for _, s := range got.Sentences {
			assert.Equal(t, string(points[s.Start:s.End]), s.Text)
		}
		assert.Equal(t, len(points), got.Sentences[2].End)
	}
}

func TestBlankTextHasNoLabels(t *testing.T) {
	m := modeltest.Model(modelfile.BERT)
	m.Thresholds[0] = 0
	c := mustLoad(t, m)
	for _, text := range []string{"", " \r\n\t\u3000", "\ufeff\u200b"} {
		whole := classifyOne(t, c, text, classifier.Options{NoSplit: true, AllScores: true})
		assert.Equal(t, `{"labels":[],"scores":{}}`, string(whole.AppendJSON(nil)))
		split := classifyOne(t, c, text, classifier.Options{})
		assert.Equal(t, `{"labels":[],"scores":{},"sentences":[]}`, string(split.AppendJSON(nil)))
	}
}

func TestDocumentModelDoesNotSplit(t *testing.T) {
	m := modeltest.Model(modelfile.ModernBERT)
	want := classifyOne(t, mustLoad(t, m), threeSentences, classifier.Options{NoSplit: true})
	m.Unit = modelfile.Document
	got := classifyOne(t, mustLoad(t, m), threeSentences, classifier.Options{})
	assert.Equal(t, want, got)
	assert.Nil(t, got.Sentences)
}

func TestWithThresholds(t *testing.T) {
	c := mustLoad(t, modeltest.Model(modelfile.BERT))
	labels := func(c *classifier.Classifier) []string {
		return classifyOne(t, c, "停止。", classifier.Options{}).Labels
	}
	assert.Equal(t, []string{"状況", "措置"}, labels(c.WithThresholds([]float32{0, 1, 0, 1})))
	assert.Empty(t, labels(c.WithThresholds([]float32{1, 1, 1, 1})))
	assert.NotEmpty(t, labels(c))
}

func TestJSON(t *testing.T) {
	labels, scores := []string{`"a\`}, map[string]float32{"低": 1e-9, `"a\`: 0.97, "中": 0.5}
	result := classifier.Result{Labels: labels, Scores: scores, Sentences: []classifier.Sentence{
		{Text: "一\n\x00", Start: 2, End: 5, Labels: labels, Scores: scores},
	}}
	answer := `"labels":["\"a\\"],"scores":{"\"a\\":0.97,"中":0.5,"低":1e-09}`
	written, err := json.Marshal(result)
	require.NoError(t, err)
	assert.Equal(t, `{`+answer+`,"sentences":[{"text":"一\n\u0000","start":2,"end":5,`+answer+`}]}`, string(written))

	var back classifier.Result
	require.NoError(t, json.Unmarshal(written, &back))
	assert.Equal(t, result, back)
}

func TestMaxScoresCountsSentencesAndWholeTexts(t *testing.T) {
	c := mustLoad(t, modeltest.Model(modelfile.BERT))
	texts := []string{"", threeSentences, "停止。"}
	const scores = 4 * (1 + 3 + 1 + 1)
	_, err := c.Classify(texts, classifier.Options{MaxScores: scores})
	require.NoError(t, err)
	_, err = c.Classify(texts, classifier.Options{MaxScores: scores - 1})
	assert.ErrorIs(t, err, classifier.ErrTooManyScores)
}
