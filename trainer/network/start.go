package network

import (
	"maps"
	"slices"

	"shiwake/trainer/job"
)

// Remember keeps the examples' output of the frozen layers, which is the same in every epoch.
func (n *Network) Remember(examples []*job.Example) { maps.Copy(n.starts, n.runFrozen(examples)) }

// Start returns the examples' states where learning begins: after the frozen layers.
func (n *Network) Start(examples []*job.Example) States {
	if n.Frozen == 0 {
		return n.embed(examples)
	}
	fresh := n.runFrozen(slices.DeleteFunc(slices.Clone(examples), func(e *job.Example) bool { return n.starts[e] != nil }))
	var values []float32
	for _, example := range examples {
		states, ok := n.starts[example]
		if !ok {
			states = fresh[example]
		}
		values = append(values, states...)
	}
	width := n.model.Width
	return States{n.Scope.Floats(values, len(values)/width, width), n.layoutOf(examples), n.Frozen}
}

func (n *Network) runFrozen(examples []*job.Example) map[*job.Example][]float32 {
	if len(examples) == 0 {
		return nil
	}
	defer func(dropout Dropout) { n.Dropout = dropout }(n.Dropout)
	n.Dropout = Dropout{}
	var values []float32
	n.Scope.WithoutGradients(func() { values = n.Advance(n.embed(examples), n.Frozen).Values.Values() })
	states := map[*job.Example][]float32{}
	for _, example := range examples {
		size := example.Tokens() * n.model.Width
		states[example], values = values[:size], values[size:]
	}
	return states
}
