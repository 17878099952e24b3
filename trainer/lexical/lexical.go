// Package lexical trains the weights of a model's lexicon: one linear SVM for each label, over hashed
// n-grams. The same rows give the same table on any number of cores.
package lexical

import (
	"context"

	"shiwake/shared/cores"
	"shiwake/shared/labelled"
	"shiwake/shared/lexicon"
	"shiwake/shared/modelfile"
	"shiwake/shared/table"
)

// Beyond this size, more weights no longer pay.
const (
	baseBytes     = 80_000
	bytesPerLabel = 5_000
	bytesPerRow   = 8
)

// startShare of an earlier table's weights is kept where the rows say nothing else.
const startShare = 0.7

// Train returns a table of at most maxBytes, which is empty if nothing fits. Its gains are zero
// until decide.Fit sets them.
func Train(labels []string, rows []table.Row, maxBytes int) lexicon.Table {
	return TrainFrom(context.Background(), lexicon.Table{}, labels, rows, maxBytes)
}

// TrainFrom is Train, with the weights drawn towards those of start and not towards zero. start is
// empty, or for the same labels and unit. Once ctx ends, the remaining labels get no weights.
func TrainFrom(ctx context.Context, start lexicon.Table, labels []string, rows []table.Row, maxBytes int) lexicon.Table {
	t := lexicon.Table{
		Lead:   labelled.Unit(rows) == modelfile.Document,
		Scales: make([]float32, len(labels)), Gains: make([]float32, len(labels)*lexicon.Kinds),
	}
	room := min(maxBytes, baseBytes+bytesPerLabel*len(labels)+bytesPerRow*len(rows)+start.Bytes()) - t.Bytes()
	if room < 0 || len(labels) > lexicon.MaxLabels {
		return lexicon.Table{}
	}
	numbers, positives := labelled.NewLabels(labels), make([][]int, len(labels))
	for i, row := range rows {
		for _, label := range numbers.Numbers(row.Labels) {
			positives[label] = append(positives[label], i)
		}
	}
	m, weights := newMatrix(labelled.Texts(rows), t.Lead, start.Keys), make([][]weight, len(labels))
	starts := m.weightsOf(start, len(labels))
	cores.Spread(len(labels), func() func(int) {
		s := newSolver(m)
		return func(label int) {
			if ctx.Err() == nil {
				weights[label] = strongest(s.solve(positives[label], starts[label]), label)
			}
		}
	})
	fill(&t, m, prune(weights, len(m.grams), room))
	return t
}

// weightsOf returns startShare of a table's weights for each label, in the matrix's terms.
func (m *matrix) weightsOf(t lexicon.Table, labels int) [][]weight {
	weights := make([][]weight, labels)
	for column, g := range m.grams {
		for label, value := range t.WeightsOf(g.key) {
			weights[label] = append(weights[label], weight{int32(column), int32(label), startShare * value / g.factor})
		}
	}
	return weights
}
