package train

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/labelled"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
	"shiwake/weights"
)

func TestReadyMadeModelIsTakenOnlyForLabelsThatItKnows(t *testing.T) {
	sample, err := dataset.Read("../../weights/corpus/it.jsonl", table.Columns{}, io.Discard)
	require.NoError(t, err)
	take := func(relabel func(i int, row table.Row) string) (*Plan, bool) {
		p := &Plan{}
		for i, row := range sample[:80] {
			p.train.Rows = append(p.train.Rows, table.Row{Text: row.Text, Labels: []string{relabel(i, row)}})
		}
		p.labels = labelled.LabelsOf(p.train.Rows)
		taken, err := p.takeReadyMade(weights.ReadyMade(), io.Discard)
		require.NoError(t, err)
		return p, taken
	}

	p, taken := take(func(_ int, row table.Row) string {
		return map[string]string{"状況": "現象", "原因": "要因", "措置": "対策", "その他": "備考"}[row.Labels[0]]
	})
	require.True(t, taken, "the same roles under other names")
	require.Equal(t, []string{"現象", "要因", "対策", "備考"}, p.labels.Names)
	biases := map[float32]bool{}
	for _, bias := range p.Job.Model.Output.Bias.Values {
		biases[bias] = true
	}
	require.Len(t, biases, 4, "each label starts as an output of its own")

	_, taken = take(func(i int, _ table.Row) string { return []string{"東", "西"}[i*i/7%2] })
	require.False(t, taken)

	_, taken = take(func(i int, row table.Row) string { return row.Labels[0] + string(rune('A'+i%6)) })
	require.False(t, taken, "each output ranks six labels high, and cannot tell them apart")
}
