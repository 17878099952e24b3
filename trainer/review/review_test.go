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

func loosePicks(t *testing.T, e adapt.Encoded, n int) []int {
	picked, wholeReports := review.Picks(e, n)
	require.False(t, wholeReports)
	return picked
}

func TestPicksAreWholeReportsWhereTheirOrderCounts(t *testing.T) {
	reports := func(count, length int) (e adapt.Encoded) {
		e.Model.Places.Priors = []float32{0.5}
		for i := range count * length {
			e.Rows = append(e.Rows, labelled.Row{Text: fmt.Sprint(i), Doc: fmt.Sprint(i / length)})
			e.Vectors = append(e.Vectors, []float32{float32(i)})
		}
		return e
	}
	e := reports(15, 2)
	picked, wholeReports := review.Picks(e, 10)
	assert.True(t, wholeReports)
	assert.ElementsMatch(t, [][]int{{2, 3}, {8, 9}, {14, 15}, {20, 21}, {26, 27}}, slices.Collect(slices.Chunk(picked, 2)))

	assert.Len(t, loosePicks(t, e, 8), 8, "four reports are too few to adapt on")
	assert.Len(t, loosePicks(t, reports(10, 30), 200), 200, "these reports are long")
	e.Model.Places.Priors = nil
	assert.Len(t, loosePicks(t, e, 10), 10)
}

func TestPicksAreTypicalAndInProportion(t *testing.T) {
	var e adapt.Encoded
	for _, centre := range [][]float32{{0, 0}, {0, 10}, {0, 11}, {40, 20}} {
		for _, offset := range []float32{0.1, 0, -0.1} {
			e.Rows = append(e.Rows, labelled.Row{Text: fmt.Sprint(centre, offset)})
			e.Vectors = append(e.Vectors, []float32{centre[0] + offset, centre[1]})
		}
	}
	assert.ElementsMatch(t, []int{1, 4, 7, 10}, loosePicks(t, e, 4))
	e.Rows[2], e.Rows[11] = e.Rows[0], e.Rows[0]
	assert.Len(t, loosePicks(t, e, 100), 10, "copies are picked once")

	for _, v := range e.Vectors {
		clear(v)
	}
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(loosePicks(t, e, 7)))), 7, "even where the model reads all alike")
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
