package train

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/modelfile"
	"shiwake/shared/table"
	"shiwake/shared/token"
	"shiwake/trainer/compress"
	"shiwake/trainer/weights"
)

const (
	// knownAt is the correlation at which an output counts as knowing a label. Ranking the label's rows
	// high is not enough: one output does that for any number of topics that are reported as events.
	knownAt = 0.5
	// probeRows are enough to tell that.
	probeRows = 300
)

// takeReadyMade starts from the ready-made model if its outputs already tell the rows' labels apart,
// whatever those are called. Each label's output then starts as the one that suits it best.
func (p *Plan) takeReadyMade(file []byte, log io.Writer) (taken bool, err error) {
	probe, err := classifier.Load(slices.Clone(file))
	if err != nil {
		return false, err
	}
	var rows []table.Row
	for i := 0; i < len(p.train.Rows); i += 1 + len(p.train.Rows)/probeRows {
		rows = append(rows, p.train.Rows[i])
	}
	scores, err := probe.Scores(labelled.Texts(rows))
	if err != nil {
		return false, err
	}
	matches, correlation := matchOutputs(p.labels.Names, rows, scores)
	if correlation < knownAt {
		return false, nil
	}
	fmt.Fprintf(log, "Encoder: the ready-made model (it already tells these labels apart: correlation %.2f)\n", correlation)

	p.orderLabels(matches)

	ready, err := modelfile.Read(file)
	if err != nil {
		return false, err
	}
	p.origin, p.spec, p.bits = ready.Origin, ready.Tokenizer, ready.Encoder.Tokens.Bits
	p.origin.Training["start"] = "the ready-made model"
	m := compress.Dequantize(&ready.Encoder, ready.Head)
	known := m.Output
	m.Output = weights.Affine[weights.Array]{
		Weight: weights.Array{Shape: []int{len(matches), known.Weight.Shape[1]}},
		Bias:   weights.Array{Shape: []int{len(matches)}},
	}
	for _, output := range matches {
		m.Output.Weight.Values = append(m.Output.Weight.Values, known.Weight.Row(output)...)
		m.Output.Bias.Values = append(m.Output.Bias.Values, known.Bias.Values[output])
	}
	p.Job.Model, p.firstLexicon = m, ready.Lexicon.Relabel(matches, make([]float32, len(matches)))
	p.tokenizer, err = token.Load(p.spec)
	return true, err
}

// orderLabels sorts the labels, and their matches, into the ready-made model's order, which is a report's.
func (p *Plan) orderLabels(matches []int) {
	names := slices.Clone(p.labels.Names)
	match := func(name string) int { return matches[slices.Index(p.labels.Names, name)] }
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(match(a), match(b)) })
	p.labels = labelled.NewLabels(names)
	slices.Sort(matches)
}

// matchOutputs finds the output that correlates best with each label, and averages those
// correlations over the labels' uses.
func matchOutputs(labels []string, rows []table.Row, scores [][]float32) (matches []int, mean float64) {
	outputs := make([][]float64, len(scores[0]))
	for _, row := range scores {
		for output, score := range row {
			outputs[output] = append(outputs[output], float64(score))
		}
	}
	var sum, uses float64
	for _, label := range labels {
		has, match, best := make([]float64, len(rows)), 0, 0.0
		for i, row := range rows {
			if slices.Contains(row.Labels, label) {
				has[i] = 1
			}
		}
		for output, column := range outputs {
			// A label on every row or on none gives NaN, which never wins.
			if r := stat.Correlation(has, column, nil); r > best {
				match, best = output, r
			}
		}
		matches, sum, uses = append(matches, match), sum+best*floats.Sum(has), uses+floats.Sum(has)
	}
	return matches, sum / max(uses, 1)
}
