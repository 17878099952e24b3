package classifier

import (
	"math"

	"shiwake/shared/kernel"
	"shiwake/shared/modelfile"
)

// head turns pooled vectors into logits. It serves one goroutine at a time.
type head struct {
	*modelfile.Head
	ops    kernel.Ops
	hidden []float32 // (head units)
}

func (c *Classifier) newHead() head {
	return head{&c.head, c.kernels.NewOps(), make([]float32, len(c.head.Hidden.Bias))}
}

// apply sets logits to Output · tanh(Hidden · vector).
func (h head) apply(logits, vector []float32) {
	h.ops.Project(h.hidden, vector, &h.Hidden)
	for i, x := range h.hidden {
		h.hidden[i] = float32(math.Tanh(float64(x)))
	}
	h.ops.Project(logits, h.hidden, &h.Output)
}

func applySigmoid(values []float32) {
	for i, x := range values {
		values[i] = float32(1 / (1 + math.Exp(float64(-x))))
	}
}
