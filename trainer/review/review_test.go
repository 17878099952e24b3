package review_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/adapt"
	"shiwake/shared/labelled"
	"shiwake/shared/seen"
	"shiwake/trainer/review"
)

func TestPicksAreTypicalAndInProportion(t *testing.T) {
	var e adapt.Encoded
	for _, centre := range [][]float32{{0, 0}, {0, 10}, {0, 11}, {40, 20}} {
		for _, offset := range []float32{0.1, 0, -0.1} {
			e.Rows = append(e.Rows, labelled.Row{Text: fmt.Sprint(centre, offset)})
			e.Vectors = append(e.Vectors, []float32{centre[0] + offset, centre[1]})
		}
	}
	assert.ElementsMatch(t, []int{1, 4, 7, 10}, review.Picks(e, 4))
	e.Rows[2], e.Rows[11] = e.Rows[0], e.Rows[0]
	assert.Len(t, review.Picks(e, 100), 10, "copies are picked once")

	for _, v := range e.Vectors {
		clear(v)
	}
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(review.Picks(e, 7)))), 7, "even where the model reads all alike")
}

// blind has rows of two labels whose vectors say nothing. Row 7 has the wrong label.
func blind(words ...string) (e adapt.Encoded) {
	e.Model.Labels, e.Model.Origin.Training = []string{"b", "a"}, map[string]string{}
	for i := range 60 {
		e.Rows = append(e.Rows, labelled.Row{Text: fmt.Sprint(words[i%2], " ", i), Labels: []string{"ab"[i%2:][:1]}})
		e.Vectors, e.Scores = append(e.Vectors, []float32{1}), append(e.Scores, [][]float32{{0.01, 0.99}, {0.99, 0.01}}[i%2])
	}
	e.Rows[7].Labels = []string{"a"}
	return e
}

func mostDoubted(t *testing.T, e adapt.Encoded) int {
	ranked, _, err := review.Doubts(t.Context(), e)
	require.NoError(t, err)
	return ranked[0]
}

func TestDoubtsReadTheWords(t *testing.T) {
	assert.Equal(t, 7, mostDoubted(t, blind("stopped", "replaced")))
}

func TestDoubtsHeedTheModelUnlessItLearnedTheRows(t *testing.T) {
	e := blind("same", "same")
	seen.Record(e.Model.Origin.Training, []labelled.Row{{Text: "another text"}})
	assert.Equal(t, 7, mostDoubted(t, e))
	seen.Record(e.Model.Origin.Training, e.Rows)
	assert.NotEqual(t, 7, mostDoubted(t, e))
}
