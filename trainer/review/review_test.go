package review_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/adapt"
	"shiwake/shared/table"
	"shiwake/trainer/review"
)

func TestPicksAreUnsureAndUnlikeEachOther(t *testing.T) {
	e := adapt.Encoded{
		Rows:    make([]table.Row, 5),
		Vectors: [][]float32{{0, 1}, {0, 0}, {0, 0}, {0.01, 0}, {1, 0}},
		Scores:  [][]float32{{0.99}, {0.5}, {0.5}, {0.49}, {0.7}},
	}
	e.Model.Encoder.Width = 2
	picked, err := review.Picks(t.Context(), e, 5)
	require.NoError(t, err)
	require.Equal(t, []int{1, 4, 0, 3}, picked, "row 2 is a copy of row 1")
}
