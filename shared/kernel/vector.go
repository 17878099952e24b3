package kernel

import (
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// vector is Ops on generated kernels. Each method records its operands, then runs jobs.
// Lanes past the last token hold stale values, which are computed with and never read.
type vector struct {
	*Set
	team

	out, x  *Tensor
	angles  *Tensor
	norm    *Norm
	weights *Weights
	add     int
	blocks  int // of weight rows

	quantized []int32 // panels as spec.QuantizedHeader describes
	attention
	projection
}

// blockBytes of weights stay in the second-level cache while every panel goes past them.
const blockBytes = 96 << 10

func (v *vector) Linear(out, x *Tensor, w *Weights) {
	out.Resize(x.tokens)
	v.linear(out, x, w, 0)
}

func (v *vector) AddLinear(out, x *Tensor, w *Weights) { v.linear(out, x, w, 1) }

func (v *vector) linear(out, x *Tensor, w *Weights, add int) {
	v.out, v.x, v.weights, v.add = out, x, w, add
	v.quantized = sized(v.quantized, x.room()*v.quantizedWords())
	v.each(x.panels(), (*vector).quantizePanel)
	v.blocks = min(w.groups, roundUp(divideUp(len(w.values), blockBytes), v.threads()))
	v.each(v.blocks, (*vector).multiplyBlock)
}

// quantizedWords is the length of a quantized panel.
func (v *vector) quantizedWords() int {
	return (spec.QuantizedHeader + v.weights.chunks*v.ChunkVectors()) * v.Lanes
}

func (v *vector) quantizePanel(t *thread, panel int) {
	t.row = spec.RowArgs{
		Out: unsafe.Pointer(&v.quantized[panel*v.quantizedWords()]),
		In:  v.x.at(panel, 0), Rows: v.weights.chunks * spec.Chunk,
	}
	v.run(spec.Quantize, unsafe.Pointer(&t.row))
}

func (v *vector) multiplyBlock(t *thread, block int) {
	w, words := v.weights, v.quantizedWords()
	first, end := w.groups*block/v.blocks, w.groups*(block+1)/v.blocks
	groupBytes := v.Rows * w.chunks * spec.Chunk
	weights := unsafe.Pointer(&w.values[first*groupBytes])
	if v.Product == spec.Shorts {
		t.widened = sized(t.widened, (end-first)*groupBytes)
		t.row = spec.RowArgs{Out: unsafe.Pointer(&t.widened[0]), In: weights, Rows: len(t.widened) / spec.Chunk}
		v.run(spec.Widen, unsafe.Pointer(&t.row))
		weights = t.row.Out
	}
	t.sums = sized(t.sums, 2*v.Rows*v.Lanes)
	t.multiply = spec.MultiplyArgs{
		OutStride: v.out.stride(), InStride: 4 * words,
		Weights: weights, Affine: unsafe.Pointer(&w.affine[2*first*v.Rows]), Sums: unsafe.Pointer(&t.sums[0]),
		Groups: end - first, Chunks: w.chunks, Add: v.add,
	}
	for panel, panels := 0, v.x.panels(); panel < panels; panel += 2 {
		t.multiply.Out, t.multiply.In = v.out.at(panel, first*v.Rows), unsafe.Pointer(&v.quantized[panel*words])
		v.run(widest(spec.Multiply, panels-panel), unsafe.Pointer(&t.multiply))
	}
}

// widest returns the kernel's form for two panels, if there are two left.
func widest(kernel spec.Kernel, panels int) spec.Kernel {
	if panels > 1 {
		return kernel + 1
	}
	return kernel
}

func (v *vector) Norm(out, x *Tensor, n *Norm) {
	out.Resize(x.tokens)
	v.out, v.x, v.norm = out, x, n
	v.each(x.panels(), func(v *vector, t *thread, panel int) {
		t.norm = spec.NormArgs{
			Out: v.out.at(panel, 0), In: v.x.at(panel, 0),
			Gain: unsafe.Pointer(&v.norm.gain[0]), Bias: unsafe.Pointer(&v.norm.bias[0]),
			Rows: v.x.features, Share: 1 / float32(v.x.features), Epsilon: v.norm.epsilon,
		}
		v.run(spec.Norm, unsafe.Pointer(&t.norm))
	})
}

func (v *vector) GELU(x *Tensor) {
	v.x = x
	v.each(x.panels(), func(v *vector, t *thread, panel int) {
		t.row = spec.RowArgs{Out: v.x.at(panel, 0), In: v.x.at(panel, 0), Rows: v.x.features}
		v.run(spec.GELU, unsafe.Pointer(&t.row))
	})
}

func (v *vector) Gate(out, x *Tensor) {
	out.Resize(x.tokens)
	v.out, v.x = out, x
	v.each(x.panels(), func(v *vector, t *thread, panel int) {
		rows := v.out.features
		t.row = spec.RowArgs{Out: v.out.at(panel, 0), In: v.x.at(panel, 0), Gate: v.x.at(panel, rows), Rows: rows}
		v.run(spec.Gate, unsafe.Pointer(&t.row))
	})
}

func (v *vector) Rotate(qkv, angles *Tensor) {
	v.x, v.angles = qkv, angles
	v.each(qkv.panels(), func(v *vector, t *thread, panel int) {
		half := v.angles.features / 2
		t.rotate = spec.RotateArgs{
			X: v.x.at(panel, 0), Angles: v.angles.at(panel, 0),
			Heads: v.x.features / 3 / half, Half: half, HalfStride: half * v.Vector(),
		}
		v.run(spec.Rotate, unsafe.Pointer(&t.rotate))
	})
}
