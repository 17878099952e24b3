// Package job is what the trainer and its libtorch helper say to each other: a Job goes in on
// standard input, and an Outcome comes back on standard output.
package job

import "shiwake/trainer/weights"

// Job is one training run.
type Job struct {
	Settings
	Model      *weights.Model[weights.Array] // pretrained, without a head
	Labels     int
	NeverEmpty bool // see modelfile.Model
	Train, Dev []Example
}

// DevLabels returns the gold labels of each dev example.
func (j *Job) DevLabels() [][]int {
	labels := make([][]int, len(j.Dev))
	for i, example := range j.Dev {
		labels[i] = example.Labels
	}
	return labels
}

// Example is a tokenized row.
type Example struct {
	Windows [][]int32
	Labels  []int
}

// Tokens counts the tokens in all windows.
func (e *Example) Tokens() (n int) {
	for _, window := range e.Windows {
		n += len(window)
	}
	return n
}

// Method names a training objective.
type Method string

// The objectives.
const (
	Plain Method = "plain"
	TMix  Method = "tmix"
)

// Settings are the choices that decide a run.
type Settings struct {
	Method       Method
	Alpha        float64 // TMix draws λ from Beta(α, α)
	Epochs       int
	BatchSize    int
	LearningRate float64 // the encoder's peak rate
	Dropout      float64
	Frozen       int // this many of the lowest layers stay as they are, and with any, the embeddings
	Seed         uint64
	Device       string // auto, cpu or cuda
}

// Outcome is the best checkpoint of a run, or why there is none.
type Outcome struct {
	Model   *weights.Model[weights.Array]
	Epoch   int
	Failure string
}
