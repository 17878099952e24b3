// Package objective holds the training methods, each as the loss of one batch.
package objective

import (
	"shiwake/trainer/job"
	"shiwake/trainer/network"
	"shiwake/trainer/torch"
)

// Batch is the rows of one step.
type Batch struct {
	Examples []*job.Example
	Targets  torch.Tensor // (rows, labels)
}

// NewBatch gives each example its hard target.
func NewBatch(s *torch.Scope, examples []*job.Example, labels int) Batch {
	targets := make([]float32, len(examples)*labels)
	for row, example := range examples {
		for _, label := range example.Labels {
			targets[row*labels+label] = 1
		}
	}
	return Batch{examples, s.Floats(targets, len(examples), labels)}
}

// Loss is a training method.
type Loss func(*network.Network, Batch) torch.Tensor

// Plain is ordinary fine-tuning: one-vs-rest cross-entropy.
func Plain(n *network.Network, b Batch) torch.Tensor {
	return n.Logits(n.Start(b.Examples)).BinaryCrossEntropy(b.Targets)
}
