package decide

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/lexicon"
	"shiwake/shared/metrics"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/table"
	"shiwake/trainer/lexical"
)

func load(t *testing.T, m *modelfile.Model) *classifier.Classifier {
	c, err := classifier.Load(modeltest.Bytes(m))
	require.NoError(t, err)
	return c
}

// finish fits a random encoder, which knows nothing about the rows.
func finish(t *testing.T, train, dev []table.Row) (*modelfile.Model, Figures) {
	m := modeltest.Model(modelfile.BERT, labelled.LabelsOf(train).Names...)
	scores, err := load(t, m).Scores(labelled.Texts(dev))
	require.NoError(t, err)
	return m, Fit(m, lexical.Train(m.Labels, train, 1<<20), train, dev, scores)
}

func word(r *rand.Rand, of int) string {
	n := r.IntN(of)
	return string([]rune{'k' + rune(n%5), 'a' + rune(n/5%26), 'a' + rune(n/130)})
}

// reports tell three parts in order. A sentence has the clue to its part with the given chance.
func reports(n int, chance float64, seed uint64) (rows []table.Row) {
	r := rand.New(rand.NewPCG(seed, 0))
	for doc := range n {
		for part, label := range []string{"状況", "原因", "措置"} {
			text := word(r, 30) + " " + word(r, 30)
			if r.Float64() < chance {
				text += []string{" stopped", " worn", " replaced"}[part]
			}
			rows = append(rows, table.Row{Text: text, Labels: []string{label}, Doc: fmt.Sprint(doc)})
		}
	}
	return rows
}

func TestTheFiguresAreThoseOfTheFile(t *testing.T) {
	dev := append(reports(60, 0.7, 2), table.Row{Text: " ", Labels: []string{"原因", "unknown"}})
	m, figures := finish(t, reports(100, 0.7, 1), dev)
	assert.False(t, m.Lexicon.Empty())
	assert.NotEmpty(t, m.Places.Priors)
	report, err := metrics.Evaluate(t.Context(), load(t, m), dev)
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{report.MacroF1, report.MicroF1, report.ECE}, []float64{figures.MacroF1, figures.MicroF1, figures.ECE}, 1e-5)
	assert.Greater(t, figures.MicroF1, 0.9)
	assert.Zero(t, figures.RareMacroF1)

	var printed strings.Builder
	figures.Print(&printed)
	assert.Regexp(t, `(?s)^  the encoder.*\n  words.*\n  place in the report +dev macro F1 \d`, printed.String())
}

func TestWordsAreExplained(t *testing.T) {
	m, _ := finish(t, reports(100, 0.7, 1), reports(60, 0.7, 2))
	explanation, err := load(t, m).Explain("kaa worn lba", "原因")
	require.NoError(t, err)
	words := explanation.Words
	assert.Greater(t, words[1].Weight, 2+max(words[0].Weight, words[2].Weight))
}

func TestWhatDoesNotPayIsLeftOut(t *testing.T) {
	dev := reports(60, 0, 2)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(dev), func(i, j int) { dev[i].Labels, dev[j].Labels = dev[j].Labels, dev[i].Labels })
	m, figures := finish(t, reports(100, 0, 1), dev)
	assert.Zero(t, m.Lexicon)
	assert.Zero(t, m.Places)
	assert.Equal(t, figures.Steps[0].Quality, figures.Quality)
}

func TestALabelWithOneExampleIsFoundByItsName(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	rows := func(from, to int) (rows []table.Row) {
		for n := from; n < to; n++ {
			name := "Tag" + string([]rune{'a' + rune(n%20), 'a' + rune(n/20), 'x'})
			rows = append(rows, table.Row{Text: word(r, 30) + " " + strings.ToUpper(name) + " " + word(r, 30), Labels: []string{name}})
		}
		return rows
	}
	m, figures := finish(t, rows(0, 80), rows(0, 40))
	assert.Greater(t, figures.RareMacroF1, 0.9)
	report, err := metrics.Evaluate(t.Context(), load(t, m), rows(40, 80))
	require.NoError(t, err)
	assert.Greater(t, report.MacroF1, 0.9, "no dev row had these labels")
}

// overconfident draws labels by their true probabilities, and returns scores whose logits are too large.
func overconfident(rows, labels int, by float64, seed uint64) (c metrics.Comparison, scores [][]float32) {
	r := rand.New(rand.NewPCG(seed, 0))
	c.Gold = make([][]int, rows)
	for row := range rows {
		scores = append(scores, make([]float32, labels))
		for label := range labels {
			z := 2*r.NormFloat64() - 2
			if scores[row][label] = float32(metrics.Sigmoid(by * z)); r.Float64() < metrics.Sigmoid(z) {
				c.Gold[row] = append(c.Gold[row], label)
			}
		}
	}
	return c, scores
}

func TestCalibration(t *testing.T) {
	for name, c := range map[string]struct {
		rows, labels int
		by, atMost   float64
	}{
		"overconfident":                {300, 4, 2.5, 0.025},
		"more pairs than the sample":   {1000, 150, 2.5, 0.01},
		"right already, with few rows": {20, 4, 1, 0.05},
	} {
		dev, scores := overconfident(c.rows, c.labels, c.by, 1)
		test, testScores := overconfident(40_000/c.labels, c.labels, c.by, 2)
		taught := slices.Repeat([]int{220}, c.labels)
		b := newInputs(scores, dev.Gold, taught, 1000).fit()
		assert.Less(t, test.Calibration(newInputs(testScores, nil, taught, 1000).scores(b)).ECE(), c.atMost, name)
		assert.Equal(t, c.by > 1, test.Calibration(testScores).ECE() > 0.05, name)
	}
}

func TestFitLeavesItsArgumentsAlone(t *testing.T) {
	train, dev := reports(30, 1, 1), reports(20, 1, 2)
	m := modeltest.Model(modelfile.BERT, "状況", "原因", "措置")
	old, words := *m, lexical.Train(m.Labels, train, 1<<20)
	file := modeltest.Bytes(&old)
	scores, err := load(t, m).Scores(labelled.Texts(dev))
	require.NoError(t, err)
	before := slices.Concat(scores...)
	Fit(m, words, train, dev, scores)
	assert.Equal(t, file, modeltest.Bytes(&old))
	assert.Equal(t, before, slices.Concat(scores...))
	assert.Equal(t, make([]float32, 3*lexicon.Kinds), words.Gains)
}
