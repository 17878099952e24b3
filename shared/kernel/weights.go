package kernel

import (
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
	"shiwake/shared/modelfile"
)

// Weights is a dense layer in the order that one Set reads it.
type Weights struct {
	// values is (rows, cols) in Plain. Elsewhere it is (groups, chunks, Set.Rows, spec.Chunk),
	// raised by spec.WeightOffset, so that a tile reads one stream from start to end.
	values         []int8
	affine         []float32 // (rows, 2): scale and bias
	groups, chunks int
}

// Pack takes over d's values, which must be as modelfile.Read checks them. It reorders them in
// place unless they need padding to whole tiles.
func (s *Set) Pack(d modelfile.Dense) *Weights {
	w := &Weights{values: d.Values, groups: divideUp(d.Rows, s.Rows), chunks: divideUp(d.Cols, spec.Chunk)}
	w.affine = make([]float32, 2*w.groups*s.Rows)
	for i, scale := range d.Scales {
		w.affine[2*i] = scale
	}
	for i, bias := range d.Bias {
		w.affine[2*i+1] = bias
	}
	if s == Plain {
		return w
	}

	rowBytes := w.chunks * spec.Chunk
	group := make([]int8, s.Rows*rowBytes)
	if len(d.Values) != w.groups*len(group) {
		w.values = make([]int8, w.groups*len(group))
	}
	args := &spec.PackArgs{In: unsafe.Pointer(&group[0]), Stride: rowBytes, Chunks: w.chunks}
	for g := range w.groups {
		for row := g * s.Rows; row < min((g+1)*s.Rows, d.Rows); row++ {
			copy(group[row%s.Rows*rowBytes:], d.Values[row*d.Cols:][:d.Cols])
		}
		args.Out = unsafe.Pointer(&w.values[g*len(group)])
		s.run(spec.Pack, unsafe.Pointer(args))
	}
	return w
}
