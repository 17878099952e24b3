package kernel

import (
	"errors"

	"shiwake/shared/modelfile"
)

// Weights is a dense layer in the order that one Set reads it.
type Weights struct {
	values       []int8
	scales, bias []float32
}

var errRange = errors.New("a weight lies outside ±63")

// Pack takes over d's values, whose lengths must match its shape.
func (s *Set) Pack(d modelfile.Dense) (*Weights, error) {
	for _, v := range d.Values {
		if v < -modelfile.WeightLimit || v > modelfile.WeightLimit {
			return nil, errRange
		}
	}
	return &Weights{values: d.Values, scales: d.Scales, bias: padded(d.Bias, d.Rows)}, nil
}
