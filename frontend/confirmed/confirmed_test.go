package confirmed

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/frontend/report"
	"shiwake/shared/table"
)

type memory map[string]string

func (m memory) All() map[string]string      { return m }
func (m memory) Set(key, value string) error { m[key] = value; return nil }
func (m memory) Remove(key string)           { delete(m, key) }

func save(t *testing.T, storage Storage, time, text string, names []string, labels ...[]int) {
	r := report.New(&report.Model{Labels: names})
	r.SetText(text)
	for i, unit := range r.Units {
		unit.Correct(labels[i])
	}
	require.NoError(t, Save(storage, r, names, time))
}

func TestTheTrainerReadsTheDownloadAsItIs(t *testing.T) {
	storage, names := memory{}, []string{"=1+1", "a, b"}
	save(t, storage, "2", "後の報告。", names, []int{0})
	save(t, storage, "1", "\"弁\"が<漏れ>た。以上。", names, []int{0, 1}, nil)
	sets := Load(storage)
	require.Len(t, sets, 1)

	rows, _, err := table.ReadLabelled("confirmed.jsonl", strings.NewReader(sets[0].TrainingFile()), table.Columns{})
	require.NoError(t, err)
	first, second := sets[0].Reports[1].ID, sets[0].Reports[0].ID
	assert.Equal(t, []table.Row{
		{Text: "\"弁\"が<漏れ>た。", Labels: names, Doc: first, Line: 1},
		{Text: "以上。", Labels: []string{}, Doc: first, Line: 2},
		{Text: "後の報告。", Labels: names[:1], Doc: second, Line: 3},
	}, rows)
}

func TestConfirmingAgainReplaces(t *testing.T) {
	storage := memory{}
	save(t, storage, "1", "停止した。", []string{"a", "b"}, []int{0})
	save(t, storage, "2", "停止した。\n", []string{"b", "a"}, []int{0})
	require.Len(t, storage, 1)
	assert.Contains(t, Load(storage)[0].TrainingFile(), `["b"]`)
}

func TestOtherLabelsMakeAnotherSet(t *testing.T) {
	storage := memory{"damaged": "{"}
	save(t, storage, "1", "停止した。", []string{"a"}, []int{0})
	save(t, storage, "2", "停止した。", []string{"x"}, []int{0})
	sets := Load(storage)
	require.Len(t, sets, 3)
	assert.Equal(t, []string{"x"}, sets[0].Labels)
	assert.Equal(t, "damaged", sets[2].Reports[0].ID)
}
