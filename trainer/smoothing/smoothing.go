// Package smoothing turns gold labels into training targets, softened by which labels occur together.
//
// Targets are made for one batch at a time, so nothing here grows with rows × labels or labels × labels.
package smoothing

import (
	"math/rand/v2"
	"slices"

	"shiwake/trainer/job"
	"shiwake/trainer/torch"
)

// smoother gives each label a score s in [0, 1] for a row.
type smoother interface {
	scores(rows []*job.Example) [][]float32
}

// Targets makes a job's targets.
type Targets struct {
	labels   int
	strength float32
	smoother smoother // nil without smoothing
}

// New prepares the job's kind of smoothing.
func New(s *torch.Scope, j *job.Job, random *rand.Rand) *Targets {
	t := &Targets{labels: j.Labels, strength: float32(j.Smoothing.Strength)}
	switch j.Smoothing.Kind {
	case job.Uniform:
		t.smoother = uniform(j.Labels)
	case job.PPMI:
		t.smoother = ppmi{countPairs(j)}
	case job.Learned:
		t.smoother = newLearned(s, j, random)
	}
	return t
}

// Rebuild precedes each epoch. For a learned smoother, it reports the mass that a row's negative
// labels now get, which falls to zero if the smoother merely copies its input.
func (t *Targets) Rebuild() (negativeMass float64, learned bool) {
	l, learned := t.smoother.(*learnedSmoother)
	if !learned {
		return 0, false
	}
	return float64(t.strength) * l.trainOnePass(), true
}

// Of returns y′ = y + α(1 − 2y)s for each row: positives go down and negatives go up.
func (t *Targets) Of(rows []*job.Example) [][]float32 {
	targets := hard(rows, t.labels)
	if t.smoother == nil {
		return targets
	}
	for row, s := range t.smoother.scores(rows) {
		for label, y := range targets[row] {
			targets[row][label] = y + t.strength*(1-2*y)*s[label]
		}
	}
	return targets
}

func hard(rows []*job.Example, labels int) [][]float32 {
	targets := make([][]float32, len(rows))
	for row, example := range rows {
		targets[row] = make([]float32, labels)
		for _, label := range example.Labels {
			targets[row][label] = 1
		}
	}
	return targets
}

// uniform is classic label smoothing over each label's two classes: s = 1/2 for so many labels.
type uniform int

func (labels uniform) scores(rows []*job.Example) [][]float32 {
	return slices.Repeat([][]float32{slices.Repeat([]float32{0.5}, int(labels))}, len(rows))
}
