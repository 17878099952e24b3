package weights_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/weights"
)

func TestReadyMadeModelSortsAReport(t *testing.T) {
	file := weights.ReadyMade()
	require.LessOrEqual(t, len(file), 16_000_000)
	model, err := classifier.Load(file)
	require.NoError(t, err)
	results, err := model.Classify([]string{
		"巡回中に排気ファンから異音がしているのを発見した。なお、生産への影響はなかった。" +
			"給脂の不足により軸受が摩耗したものと推定される。軸受を新品に交換した。",
	}, classifier.Options{})
	require.NoError(t, err)
	var labels [][]string
	for _, sentence := range results[0].Sentences {
		labels = append(labels, sentence.Labels)
	}
	require.Equal(t, [][]string{{"状況"}, {"その他"}, {"原因"}, {"措置"}}, labels)
}
