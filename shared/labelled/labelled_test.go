package labelled_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/labelled"
	"shiwake/shared/modelfile"
)

func TestUnit(t *testing.T) {
	one, two := labelled.Row{Text: "停止した。"}, labelled.Row{Text: "停止した。交換した。"}
	require.Equal(t, modelfile.Sentence, labelled.Unit(append(slices.Repeat([]labelled.Row{one}, 19), two)))
	require.Equal(t, modelfile.Document, labelled.Unit([]labelled.Row{one, one, two}))
}

func TestLabelsIgnoreWidth(t *testing.T) {
	labels := labelled.NewLabels([]string{"IT", "設備"})
	require.Equal(t, []int{1, 0}, labels.Numbers([]string{"設備", "ＩＴ", "IT", "unknown"}))
}
