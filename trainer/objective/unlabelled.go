package objective

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"shiwake/trainer/torch"
)

// Each label counts as a distribution over two classes, (p, 1 − p).

// guess sharpens the model's own logits z into targets: sigmoid(c + (z − c)/T), where c is the logit
// of the label's threshold. Centred on 0.5, every guess for a rare label would be driven to zero.
func guess(logits, thresholds []float32, temperature float64) [][]float32 {
	targets := make([]float32, len(logits))
	for i, z := range logits {
		threshold := float64(thresholds[i%len(thresholds)])
		c := math.Log(threshold / (1 - threshold))
		targets[i] = float32(1 / (1 + math.Exp(-c-(float64(z)-c)/temperature)))
	}
	return slices.Collect(slices.Chunk(targets, len(thresholds)))
}

// divergence is the mean of KL(y ‖ p): the cross-entropy less the entropy of y.
func divergence(s *torch.Scope, logits torch.Tensor, targets [][]float32) torch.Tensor {
	all, entropy := slices.Concat(targets...), 0.0
	for _, y := range all {
		p := min(float64(y), 1) // mixing can round to just above 1
		entropy += stat.Entropy([]float64{p, 1 - p})
	}
	return crossEntropy(s, logits, targets).Sub(s.Scalar(entropy / float64(len(all))))
}

// hinge is the mean of max(0, γ − ‖(p, 1 − p)‖²), which is zero for a confident prediction.
func hinge(s *torch.Scope, logits torch.Tensor, gamma float64) torch.Tensor {
	p := logits.Sigmoid()
	q := s.Scalar(1).Sub(p)
	return s.Scalar(gamma).Sub(p.Mul(p).Add(q.Mul(q))).ReLU().Mean()
}
