package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/metrics"
	"shiwake/shared/modelfile"
)

func (f classifyFixture) info(name string) classifier.Info {
	model, err := classifier.Open(name)
	require.NoError(f, err)
	return model.Info()
}

func (f classifyFixture) macroF1(data, model string) float64 {
	out, _ := f.succeed("eval " + data + " --json --model " + model)
	var report metrics.Report
	require.NoError(f, json.Unmarshal([]byte(out), &report))
	return report.MacroF1
}

func TestAdaptLearnsTheSameOrNewLabels(t *testing.T) {
	for _, labels := range [][]string{{"措置", "状況", "原因"}, {"a", "b", "c"}, {"原因", "b", "状況"}} {
		lines := strings.SplitAfter(reportRows(30, labels...), "\n")
		f := newClassifyFixture(t, map[string]string{
			"train.csv": strings.Join(lines[:61], ""), "test.csv": lines[0] + strings.Join(lines[61:], ""), "placed": placedModel(),
		})
		out, _ := f.succeed("adapt train.csv --model placed --out new")
		assert.Contains(t, out, fmt.Sprintf("Before: macro F1 %.1f,", 100*f.macroF1("train.csv", "placed")))
		assert.Contains(t, out, "with the new head")
		assert.Less(t, f.macroF1("test.csv", "placed"), 0.6)
		assert.Greater(t, f.macroF1("test.csv", "new"), 0.95)
		assert.Subset(t, f.info("new").Labels, labels)
		assert.NotEqual(t, f.info("placed").Places, f.info("new").Places)
		f.succeed("adapt train.csv --model placed --out again")
		assert.True(t, f.read("new") == f.read("again"), "the same rows give the same file")

		for _, verb := range []string{"eval", "review", "adapt --out twice"} {
			_, log := f.succeed(verb + " train.csv --model new")
			assert.Contains(t, log, "was trained on some or all of these rows")
			_, log = f.succeed(verb + " test.csv --model new")
			assert.NotContains(t, log, "was trained on")
		}
	}
}

func TestAdaptKeepsAHeadThatIsAsGood(t *testing.T) {
	f := newClassifyFixture(t, map[string]string{"rows.csv": reportRows(10, "a", "b", "c")})
	f.succeed("classify rows.csv --model model --no-split --out own.csv")
	out, _ := f.succeed("adapt own.csv --labels-column labels --model model --out new")
	assert.Contains(t, out, "Before: macro F1 100.0")
	assert.Contains(t, out, "no better")
	assert.True(t, f.read("model") == f.read("new"))
}

func TestAdaptOnLooseSentencesKeepsTheTableOfPlaces(t *testing.T) {
	var loose string
	for line := range strings.Lines(reportRows(20, "措置", "状況", "原因")) {
		_, withoutDoc, _ := strings.Cut(line, ",")
		loose += withoutDoc
	}
	f := newClassifyFixture(t, map[string]string{"rows.csv": loose, "placed": placedModel()})
	out, _ := f.succeed("adapt rows.csv --model placed --out new")
	require.Contains(t, out, "with the new head")
	assert.Equal(t, f.info("placed").Places, f.info("new").Places)
}

func TestAdaptTakesTheRowsUnitAndNegatives(t *testing.T) {
	rows := strings.NewReplacer("した部品", "した。部品", "したポンプ", "した。ポンプ").Replace(reportRows(10, "a", "[]", "c"))
	f := newClassifyFixture(t, map[string]string{"rows.csv": rows, "none.csv": reportRows(5, "[]", "[]", "[]"), "placed": placedModel()})
	_, log := f.succeed("adapt rows.csv --model placed --out new")
	assert.Contains(t, log, `do not use them: ["状況" "原因" "措置"]`)
	assert.Contains(t, log, "no longer uses a sentence's place")
	info := f.info("new")
	assert.Equal(t, []string{"a", "c"}, info.Labels)
	assert.Equal(t, modelfile.Document, info.Unit)
	assert.False(t, info.NeverEmpty)
	assert.Empty(t, info.Places.Priors)

	f.refuse("adapt rows.csv --model model --out model", "also an input")
	f.refuse("adapt rows.csv --model model --out rows.csv", "also an input")
	f.refuse("adapt rows.csv --model none.csv --out new", "none.csv: ")
	f.refuse("adapt none.csv --model model --out new", "has a label")
}
