// Package objective is the loss of one step: cross-entropy, with TMix, unlabelled rows and
// distillation as options.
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

// Backward adds a step's gradient to the network's parameters, and returns its loss. The step is
// taken in parts of about partTokens, which bounds its memory and does not change the result.
func Backward(n *network.Network, s job.Settings, step Step, partTokens int, random *rand.Rand) (total float64) {
	m := drawMix(s.Mixing, len(step.Labelled), len(step.Unlabelled), random)
	for _, p := range divide(step, m, partTokens) {
		n.Scope.Nest(func() {
			var value torch.Tensor
			n.Scope.InBFloat16(s.BFloat16, func() { value = loss(n, s.SelfTraining, p) })
			value.Backward()
			total += float64(value.Values()[0])
		})
	}
	return total
}

// loss is cross-entropy on the labelled rows, plus ramp · (KL + hinge) on the unlabelled ones, plus
// the students' loss. A mixed row takes the loss of its first member.
func loss(n *network.Network, self job.SelfTraining, p part) torch.Tensor {
	s, m := n.Scope, p.mix
	h, belowMix := n.Exits(n.Start(slices.Concat(p.Labelled, p.Unlabelled)), m.depth)
	h = n.Advance(h, m.depth)
	mixed, aboveMix := n.Exits(m.states(s, h), n.Depth())
	logits := n.Logits(mixed)

	y := p.Targets
	var unmixed torch.Tensor // the unlabelled rows' own logits
	if from, to := len(p.Labelled), len(p.Labelled)+len(p.Unlabelled); from < to {
		if m.lambda == 1 {
			unmixed = logits.Slice(from, to)
		} else {
			unmixed = n.Logits(only(from, to).states(s, h))
		}
		y = slices.Concat(y, guess(unmixed.Values(), p.Thresholds, self.Temperature))
	}
	targets, labelled := m.targets(y), p.ownLabelled

	total := s.Scalar(0)
	add := func(term torch.Tensor, weight float64) { total = total.Add(term.Mul(s.Scalar(weight))) }
	if labelled > 0 {
		add(crossEntropy(s, logits.Slice(0, labelled), targets[:labelled]), p.labelledShare)
	}
	if all := len(m.pairs); all > labelled {
		add(divergence(s, logits.Slice(labelled, all), targets[labelled:]), p.unlabelledShare*p.Ramp*self.Weight)
		if self.HingeWeight > 0 { // otherwise the unmixed rows are spared their backward pass
			add(hinge(s, unmixed.Slice(0, all-labelled), self.Gamma), p.unlabelledShare*p.Ramp*self.HingeWeight)
		}
	}
	distil(s, p, belowMix, aboveMix, logits, targets, add)
	return total
}

func crossEntropy(s *torch.Scope, logits torch.Tensor, targets [][]float32) torch.Tensor {
	return logits.BinaryCrossEntropy(s.Floats(slices.Concat(targets...), len(targets), len(targets[0])))
}
