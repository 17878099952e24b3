// Package job is what the trainer and its libtorch helper say to each other: a Job goes in on
// standard input, and an Outcome comes back on standard output.
package job

import (
	"math"

	"shiwake/shared/metrics"
	"shiwake/trainer/weights"
)

// Job is one training run.
type Job struct {
	Settings
	Model                  *weights.Model[weights.Array] // where training starts
	Labels                 int
	NeverEmpty             bool // see modelfile.Model
	Train, Dev, Unlabelled []Example
	Checkpoint             string // the file in which the run keeps its state; empty for none

	Fingerprint string // of all the above; Serve sets it
}

// OnDev pairs a model's scores for the dev rows with their labels and the job's decision rule.
func (j *Job) OnDev(scores [][]float32) metrics.Scored {
	dev := metrics.Scored{Scores: scores, NeverEmpty: j.NeverEmpty, Fixed: j.Threshold}
	for _, example := range j.Dev {
		dev.Gold = append(dev.Gold, example.Labels)
	}
	return dev
}

// LabelUses counts each label's training rows.
func (j *Job) LabelUses() []int {
	uses := make([]int, j.Labels)
	for _, example := range j.Train {
		for _, label := range example.Labels {
			uses[label]++
		}
	}
	return uses
}

// PriorLogits returns the log odds of each label among the training rows.
func (j *Job) PriorLogits() []float32 {
	logits := make([]float32, j.Labels)
	for label, n := range j.LabelUses() {
		logits[label] = float32(math.Log(float64(float32(n+1) / float32(len(j.Train)-n+1))))
	}
	return logits
}

// Example is a tokenized row.
type Example struct {
	Windows [][]int32
	Labels  []int
}

// Pointers returns the address of each example, by which batches and caches know it.
func Pointers(examples []Example) []*Example {
	pointers := make([]*Example, len(examples))
	for i := range examples {
		pointers[i] = &examples[i]
	}
	return pointers
}

// Tokens counts the tokens in all windows.
func (e *Example) Tokens() (n int) {
	for _, window := range e.Windows {
		n += len(window)
	}
	return n
}

// Outcome is the best checkpoint of a run, or why there is none.
type Outcome struct {
	Model   *weights.Model[weights.Array]
	Epoch   int
	DevF1   []float64 // after each epoch
	Failure string
}
