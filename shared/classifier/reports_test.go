package classifier_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/place"
)

func TestPlaceCountsWithinAReportOnly(t *testing.T) {
	model := modeltest.Model(modelfile.BERT, "first", "last")
	model.Places = place.Count([][][]int{{{0}, {0}, {1}}}, 2)
	c, err := classifier.Load(modeltest.Bytes(model))
	require.NoError(t, err)
	sentences := []string{"とまった。", "こわれていた。", "なおした。"}
	alone, err := c.Scores(sentences)
	require.NoError(t, err)
	want, _ := c.Scores(sentences)
	model.Places.Apply(want)
	require.NotEqual(t, alone, want)

	split, err := c.Classify([]string{"ほかの。ぶん。", strings.Join(sentences, ""), sentences[0]}, classifier.Options{})
	require.NoError(t, err)
	rows, err := c.Classify(slices.Repeat(sentences, 2), classifier.Options{NoSplit: true, Docs: []string{"", "", "a", "b", "b", "b"}})
	require.NoError(t, err)
	for i := range sentences {
		require.Equal(t, want[i][0], split[1].Sentences[i].Scores["first"])
		require.Equal(t, want[i][0], rows[3+i].Scores["first"])
		require.Equal(t, alone[i][0], rows[i].Scores["first"])
	}
	require.Equal(t, alone[0][0], split[2].Scores["first"])
}
