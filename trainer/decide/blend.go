package decide

import (
	"math"
	"slices"

	"shiwake/shared/lexicon"
	"shiwake/shared/metrics"
	"shiwake/shared/modelfile"
)

// The blend is one logistic regression for all labels, which corrects the encoder's logit. Most of
// its inputs come a second time, multiplied by the label's frequency, so that each label gets gains
// of its own from a few coefficients.
const (
	constant = iota
	priorLogit
	encoder // its logit less the prior's
	encoderByFrequency
	silence             // where the label's name is absent, the log share of its training rows that lack it too
	evidence            // lexicon.Kinds of them
	evidenceByFrequency = evidence + lexicon.Kinds
	inputCount          = evidenceByFrequency + lexicon.Kinds
)

type vector = [inputCount]float64

// spreads are the standard deviations of a Gaussian prior that is centred on no correction.
var spreads = vector{
	constant: 1, priorLogit: 0.3, encoder: 0.3, encoderByFrequency: 0.05, silence: 0.5,
	evidence + lexicon.Margin: 1, evidenceByFrequency + lexicon.Margin: 0.2,
	evidence + lexicon.Squashed: 2, evidenceByFrequency + lexicon.Squashed: 0.5,
	evidence + lexicon.Name: 1, evidenceByFrequency + lexicon.Name: 0.4,
	evidence + lexicon.Parts: 0.7, evidenceByFrequency + lexicon.Parts: 0.3,
}

// inputs is all that the blend knows of the dev rows.
type inputs struct {
	labels   []labelFacts
	gold     [][]int
	logits   [][]float32          // (rows, labels): the encoder's; nil for a blank text
	evidence [][]lexicon.Evidence // (rows, labels); nil without a lexicon
}

// labelFacts come from the training rows.
type labelFacts struct {
	rows, frequency, priorLogit, silence float64
}

func newInputs(scores [][]float32, gold [][]int, taught []int, rows int) *inputs {
	const usualRows = 30
	in := &inputs{gold: gold, logits: make([][]float32, len(scores))}
	for _, count := range taught {
		n := float64(count)
		in.labels = append(in.labels, labelFacts{rows: n, frequency: math.Log(max(n, 1) / usualRows), priorLogit: math.Log((n + 0.5) / (float64(rows) - n + 0.5))})
	}
	for i, row := range scores {
		if slices.Max(row) > 0 {
			in.logits[i] = make([]float32, len(row))
			for label, p := range row {
				in.logits[i][label] = float32(metrics.Logit(p))
			}
		}
	}
	return in
}

// of returns the inputs for a label with this logit and evidence.
func (l labelFacts) of(logit float64, e lexicon.Evidence) vector {
	x := vector{constant: 1, priorLogit: l.priorLogit, encoder: logit - l.priorLogit, silence: l.silence * float64(1-e[lexicon.Name])}
	x[encoderByFrequency] = x[encoder] * l.frequency
	for kind, value := range e {
		x[evidence+kind], x[evidenceByFrequency+kind] = float64(value), float64(value)*l.frequency
	}
	return x
}

// blend is the regression worked out for each label: slope · logit + offset + gains · evidence.
type blend struct {
	slopes, offsets []float32 // (labels)
	gains           []float32 // (labels, lexicon.Kinds)
}

// fit reads each label's terms off the regression, which is linear in the logit and the evidence.
func (in *inputs) fit() (b blend) {
	coefficients := regress(in.sample())
	for _, l := range in.labels {
		correction := func(logit float64, e lexicon.Evidence) float64 { return dot(new(l.of(logit, e)), &coefficients) }
		offset := correction(0, lexicon.Evidence{})
		b.offsets, b.slopes = append(b.offsets, float32(offset)), append(b.slopes, float32(1+correction(1, lexicon.Evidence{})-offset))
		for kind := range lexicon.Kinds {
			var unit lexicon.Evidence
			unit[kind] = 1
			b.gains = append(b.gains, float32(correction(0, unit)-offset))
		}
	}
	return b
}

// sampleSize is about how many of the pairs of a row and a label that it lacks are fitted on.
const sampleSize = 60_000

// sample takes every label that a row has, and the others the more often the likelier they look.
// Each stands for those that were passed over, so the fit stays calibrated.
func (in *inputs) sample() (cases []example) {
	each := func(visit func(row, label int, e lexicon.Evidence, appeal float64)) {
		for row, logits := range in.logits {
			for label, z := range logits {
				var e lexicon.Evidence
				if in.evidence != nil {
					e = in.evidence[row][label]
				}
				visit(row, label, e, 0.005+metrics.Sigmoid(float64(z))+float64(max(e[lexicon.Margin], 0)+e[lexicon.Name]+e[lexicon.Parts]/4))
			}
		}
	}
	var total, due float64
	each(func(_, _ int, _ lexicon.Evidence, appeal float64) { total += appeal })
	each(func(row, label int, e lexicon.Evidence, appeal float64) {
		present, chance := slices.Contains(in.gold[row], label), min(1, appeal*sampleSize/total)
		if present {
			chance = 1
		}
		if due += chance; due >= 1 {
			due--
			z := float64(in.logits[row][label])
			cases = append(cases, example{in.labels[label].of(z, e), z, 1 / chance, present})
		}
	})
	return cases
}

// scores are those that the model would give with b in it.
func (in *inputs) scores(b blend) [][]float32 {
	scores, words := make([][]float32, len(in.logits)), lexicon.Table{Gains: b.gains}
	for row, logits := range in.logits {
		scores[row] = make([]float32, len(in.labels))
		if logits == nil {
			continue
		}
		if in.evidence != nil {
			words.Add(scores[row], in.evidence[row])
		}
		for label, z := range logits {
			scores[row][label] = float32(metrics.Sigmoid(float64(scores[row][label] + b.slopes[label]*z + b.offsets[label])))
		}
	}
	return scores
}

// fold returns a head's output layer with b's slopes and offsets in it.
func (b blend) fold(output modelfile.Linear) modelfile.Linear {
	folded := modelfile.Linear{Weight: slices.Clone(output.Weight), Bias: slices.Clone(output.Bias)}
	units := len(output.Weight) / len(output.Bias)
	for i := range folded.Weight {
		folded.Weight[i] *= b.slopes[i/units]
	}
	for label := range folded.Bias {
		folded.Bias[label] = b.slopes[label]*folded.Bias[label] + b.offsets[label]
	}
	return folded
}
