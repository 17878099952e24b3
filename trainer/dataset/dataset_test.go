package dataset_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/labelled"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
)

func TestSplitKeepsReportsWholeAndLabelsTrained(t *testing.T) {
	var rows []table.Row
	for i := range 200 {
		rows = append(rows, table.Row{Text: fmt.Sprint(i), Doc: fmt.Sprint(i / 5), Labels: []string{"common"}})
		if i%20 == 0 {
			rows[i].Labels = []string{fmt.Sprint("once", i)}
		}
	}
	for seed := range uint64(20) {
		train, dev, err := dataset.Split(rows, seed)
		require.NoError(t, err)
		require.ElementsMatch(t, rows, slices.Concat(train, dev))
		require.Len(t, dev, 30)
		require.ElementsMatch(t, labelled.LabelsOf(rows).Names, labelled.LabelsOf(train).Names)
		for _, row := range dev {
			require.False(t, slices.ContainsFunc(train, func(other table.Row) bool { return other.Doc == row.Doc }))
		}
	}
}

func TestSplitKeepsCopiesOfATextTogether(t *testing.T) {
	var rows []table.Row
	for i := range 100 {
		rows = append(rows, table.Row{Text: fmt.Sprint(i % 50), Labels: []string{"a"}})
	}
	train, dev, err := dataset.Split(rows, 1)
	require.NoError(t, err)
	for _, text := range labelled.Texts(dev) {
		require.NotContains(t, labelled.Texts(train), text)
	}
}

func TestSplitOfOneReportNamesTheRemedy(t *testing.T) {
	_, _, err := dataset.Split(slices.Repeat([]table.Row{{Text: "x", Doc: "1", Labels: []string{"a"}}}, 30), 1)
	require.ErrorContains(t, err, "--dev")
}
