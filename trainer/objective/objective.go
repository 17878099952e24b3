// Package objective is the loss of one step: cross-entropy, with TMix and unlabelled rows as options.
package objective

import (
	"math/rand/v2"
	"slices"

	"shiwake/trainer/job"
	"shiwake/trainer/network"
	"shiwake/trainer/torch"
)

// Step is what one update learns from.
type Step struct {
	Labelled   []*job.Example
	Targets    [][]float32 // (labelled rows, labels)
	Unlabelled []*job.Example
	Thresholds []float32 // (labels): guesses are sharpened away from these
	Ramp       float64   // how far the run has come, from 0 to 1
}

// Loss is cross-entropy on the labelled rows, plus ramp · (KL + hinge) on the unlabelled ones.
// A mixed row takes the loss of its first member.
func Loss(n *network.Network, s job.Settings, step Step, random *rand.Rand) torch.Tensor {
	return loss(n, s.SelfTraining, step, drawMix(s.Mixing, len(step.Labelled), len(step.Unlabelled), random))
}

func loss(n *network.Network, self job.SelfTraining, step Step, m mix) torch.Tensor {
	h := n.Advance(n.Start(slices.Concat(step.Labelled, step.Unlabelled)), m.depth)
	if len(step.Unlabelled) == 0 {
		return crossEntropy(n.Scope, n.Logits(m.states(n.Scope, h)), m.targets(step.Targets))
	}

	labelled, all := len(step.Labelled), len(m.pairs)
	logits := n.Logits(m.states(n.Scope, h))
	unmixed := logits.Slice(labelled, all)
	if m.lambda != 1 {
		unmixed = n.Logits(only(labelled, all).states(n.Scope, h))
	}
	y := m.targets(slices.Concat(step.Targets, guess(unmixed.Values(), step.Thresholds, self.Temperature)))

	supervised := crossEntropy(n.Scope, logits.Slice(0, labelled), y[:labelled])
	consistency := divergence(n.Scope, logits.Slice(labelled, all), y[labelled:])
	total := supervised.Add(consistency.Mul(n.Scope.Scalar(step.Ramp * self.Weight)))
	if self.HingeWeight == 0 {
		return total // spares the unmixed rows their backward pass
	}
	return total.Add(hinge(n.Scope, unmixed, self.Gamma).Mul(n.Scope.Scalar(step.Ramp * self.HingeWeight)))
}

func crossEntropy(s *torch.Scope, logits torch.Tensor, targets [][]float32) torch.Tensor {
	return logits.BinaryCrossEntropy(s.Floats(slices.Concat(targets...), len(targets), len(targets[0])))
}
