package network

import (
	"maps"
	"slices"

	"shiwake/shared/encoder"
	"shiwake/trainer/compress"
	"shiwake/trainer/job"
	"shiwake/trainer/torch"
	"shiwake/trainer/weights"
)

// Starts holds examples' output of the frozen layers, which is the same in every epoch: (tokens, width).
type Starts map[*job.Example][]torch.BFloat16

// Remember adds the examples to the network's Starts.
func (n *Network) Remember(examples []*job.Example) { maps.Copy(n.Starts, n.runFrozen(examples)) }

// Start returns the examples' states where learning begins: after the frozen layers.
func (n *Network) Start(examples []*job.Example) States {
	if n.Frozen == 0 {
		return n.embed(examples)
	}
	fresh := n.runFrozen(examples)
	n.gathered = n.gathered[:0]
	for _, example := range examples {
		n.gathered = append(append(n.gathered, n.Starts[example]...), fresh[example]...)
	}
	width := n.model.Width
	return States{n.Scope.Widen(n.gathered, len(n.gathered)/width, width), n.layoutOf(examples), n.Frozen}
}

// runFrozen leaves out the examples that are remembered.
func (n *Network) runFrozen(examples []*job.Example) Starts {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e *job.Example) bool { return n.Starts[e] != nil })
	if len(examples) == 0 {
		return nil
	}
	var values []torch.BFloat16
	n.Scope.WithoutGradients(func() { values = n.frozenStates(examples).Narrowed() })
	states := Starts{}
	for _, example := range examples {
		size := example.Tokens() * n.model.Width
		states[example], values = values[:size], values[size:]
	}
	return states
}

func (n *Network) frozenStates(examples []*job.Example) torch.Tensor {
	if n.quantized == nil {
		defer func(dropout Dropout) { n.Dropout = dropout }(n.Dropout)
		n.Dropout = Dropout{}
		return n.Advance(n.embed(examples), n.Frozen).Values
	}
	var windows [][]int32
	tokens := 0
	for _, example := range examples {
		windows, tokens = append(windows, example.Windows...), tokens+example.Tokens()
	}
	values := make([]float32, tokens*n.model.Width)
	n.quantized.States(windows, values)
	return n.Scope.Floats(values, tokens, n.model.Width)
}

// QuantizeFrozen has the engine run m's frozen layers. On a processor it is several times as fast as
// libtorch, and the layers above then learn from what they will be given in the model file.
func (n *Network) QuantizeFrozen(m *weights.Model[weights.Array]) {
	lower := m.Cut(n.Frozen)
	lower.FinalNorm = weights.Affine[weights.Array]{}
	quantized, _ := compress.Quantize(lower, 8)
	n.quantized = encoder.New(&quantized)
}
