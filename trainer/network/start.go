package network

import (
	"maps"
	"slices"

	"shiwake/trainer/job"
	"shiwake/trainer/torch"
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
	defer func(dropout Dropout) { n.Dropout = dropout }(n.Dropout)
	n.Dropout = Dropout{}
	var values []torch.BFloat16
	n.Scope.WithoutGradients(func() { values = n.Advance(n.embed(examples), n.Frozen).Values.Narrowed() })
	states := Starts{}
	for _, example := range examples {
		size := example.Tokens() * n.model.Width
		states[example], values = values[:size], values[size:]
	}
	return states
}
