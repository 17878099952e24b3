package network

import (
	"slices"

	"shiwake/trainer/job"
)

// cacheLimit is the most values that the start cache holds: 1 GiB, or 700,000 tokens of width 384.
const cacheLimit = 1 << 28

// startCache keeps the output of the frozen layers, which is the same in every epoch.
type startCache struct {
	states map[*job.Example][]float32
	size   int
}

// Start returns the examples' states where learning begins: after the frozen layers.
func (n *Network) Start(examples []*job.Example) States {
	if n.Frozen == 0 {
		return n.embed(examples)
	}
	fresh := n.runFrozen(slices.DeleteFunc(slices.Clone(examples), func(e *job.Example) bool { return n.starts.states[e] != nil }))
	var values []float32
	for _, example := range examples {
		states, ok := fresh[example]
		if !ok {
			states = n.starts.states[example]
		} else if n.starts.size+len(states) <= cacheLimit {
			n.starts.states[example] = states
			n.starts.size += len(states)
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
	defer func(dropout float64) { n.Dropout = dropout }(n.Dropout)
	n.Dropout = 0
	var values []float32
	n.Scope.WithoutGradients(func() { values = n.Advance(n.embed(examples), n.Frozen).Values.Values() })
	states := map[*job.Example][]float32{}
	for _, example := range examples {
		size := example.Tokens() * n.model.Width
		states[example], values = values[:size], values[size:]
	}
	return states
}
