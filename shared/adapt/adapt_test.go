package adapt_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/adapt"
	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/refit"
	"shiwake/shared/table"
)

// noise has reports of four copies of a random vector, whose label tells nothing about other reports.
// The model always gives "unwanted" and never "rare".
func noise(reports int) adapt.Encoded {
	e := adapt.Encoded{Model: classifier.Info{Labels: []string{"unwanted", "rare", "a"}, Thresholds: []float32{0.5, 0.37, 0.5}}}
	random := rand.New(rand.NewPCG(1, 0))
	for doc := range reports {
		vector := make([]float32, 64)
		for i := range vector {
			vector[i] = float32(random.NormFloat64())
		}
		for range 4 {
			e.Rows = append(e.Rows, labelled.Row{Text: "text", Doc: fmt.Sprint(doc), Labels: []string{[]string{"a", "b", "c"}[doc%3]}})
			e.Vectors, e.Scores = append(e.Vectors, vector), append(e.Scores, []float32{0.9, 0.001, 0.3})
		}
	}
	return e
}

func TestCrossValidationFindsNothingInNoise(t *testing.T) {
	e := noise(60)
	outcome, err := e.Adapt(t.Context())
	require.NoError(t, err)
	assert.Less(t, outcome.After.MacroF1, 0.55, "giving every label scores 0.5")
}

func TestARareLabelOutlivesRowsThatLackIt(t *testing.T) {
	e := noise(9)
	scheme := e.Inherited()
	require.Equal(t, adapt.Scheme{Labels: []string{"rare", "a", "b", "c"}, From: []int{1, 2, refit.New, refit.New}}, scheme)
	head, _ := e.Fit(scheme)
	e.Scores[0] = []float32{0, 0.9, 0}
	assert.Contains(t, head.Answers(e).Chosen[0], 0)
	assert.NotContains(t, head.Answers(e).Chosen[1], 0)
}

func TestTheLearningCurveLeavesOutSharesThatAreTooSmall(t *testing.T) {
	for reports, points := range map[int]int{4: 0, 5: 2, 7: 3, 12: 4} {
		curve, err := noise(reports).LearningCurve(t.Context())
		require.NoError(t, err)
		assert.Len(t, curve, points)
	}
}

func TestTheLearningCurveOfManyRowsIsJudgedOnOneFold(t *testing.T) {
	curve, err := noise(500).LearningCurve(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []int{400, 1600}, []int{curve[3].Rows, curve[3].TrainingRows})
}

func TestTooManyScoresAreRefused(t *testing.T) {
	model, err := classifier.Load(modeltest.Bytes(modeltest.Model(modelfile.BERT, "a")))
	require.NoError(t, err)
	rows := make([]labelled.Row, adapt.MaxScores/table.MaxLabels)
	for i := range table.MaxLabels {
		rows[i].Labels = []string{fmt.Sprint(i)}
	}
	_, err = adapt.Encode(t.Context(), model, rows)
	assert.ErrorContains(t, err, "too many")
}
