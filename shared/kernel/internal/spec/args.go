package spec

import "unsafe"

// Kernel identifies a generated routine. Each takes a pointer to its arguments, in which
// strides are in bytes.
type Kernel int32

// Multiply and Attend work on one panel; their successors work on two.
const (
	Pack Kernel = iota
	Quantize
	Multiply
	MultiplyTwo
	Norm
	GELU
	Gate
	Rotate
	ShortenPairs
	ShortenValues
	Attend
	AttendTwo
	Dots
	Widen // only with Shorts
	Probe // only in RelaxedDot
	Kernels
)

// PackArgs describes the interleaving of one group of weight rows.
type PackArgs struct {
	Out, In        unsafe.Pointer
	Stride, Chunks int // Stride is from one row of In to the next
}

// RowArgs serves the kernels that walk down the rows of one panel: Quantize, GELU and Gate.
// Widen takes a count of chunks.
type RowArgs struct {
	Out, In, Gate unsafe.Pointer
	Rows          int
}

// MultiplyArgs describes a product of quantized panels and groups of Target.Rows weight rows.
type MultiplyArgs struct {
	Out, In             unsafe.Pointer
	OutStride, InStride int            // from one panel to the next
	Weights             unsafe.Pointer // (groups, chunks, rows, Chunk)
	Affine              unsafe.Pointer // (groups, rows, 2): scale and bias
	Sums                unsafe.Pointer // scratch: a vector for each row and panel of a tile
	Groups, Chunks      int
	Add                 int // 1 adds to Out, 0 overwrites it
}

// NormArgs describes the normalisation of one panel.
type NormArgs struct {
	Out, In, Gain, Bias unsafe.Pointer
	Rows                int
	Share, Epsilon      float32 // Share is 1/Rows
}

// RotateArgs describes the rotation of one panel's heads.
type RotateArgs struct {
	X, Angles               unsafe.Pointer
	Heads, Half, HalfStride int
}

// ShortenArgs turns each head of one panel into a record: a vector of scales, then 16-bit integers.
// ShortenPairs puts two features in a token's lane; ShortenValues gives a feature half a vector.
type ShortenArgs struct {
	Out, In          unsafe.Pointer
	OutStride        int // from one head to the next
	Heads, HeadWidth int
	Step             float32 // the scale, as a share of the head's peak
	Factor           float32 // multiplies the scale that is stored
}

// AttendArgs describes one head's attention from query panels to a run of key panels.
type AttendArgs struct {
	Out, Queries, Keys, Values unsafe.Pointer
	OutStride, Record          int            // from one panel to the next
	Scores                     unsafe.Pointer // scratch: a vector for each key and query panel
	// Bounds has two vectors for each query panel: (½ − From)·Far and (To − ½)·Far.
	Bounds                      unsafe.Pointer
	KeyPanels, HeadWidth, Pairs int
	First                       float32 // the first key's index times Far
}

// DotsArgs describes the products of rows of floats with one vector. Each row leaves DotSums sums.
type DotsArgs struct {
	Sums, Weights, In    unsafe.Pointer
	Rows, Stride, Inputs int // Inputs past the last whole DotSums are left out
}

// Far makes a key's distance from the end of a span dwarf every score, so that it can mask them.
const Far = 1 << 100

// MaxScale bounds scales, so that a token that has overflowed cannot spoil its neighbours.
const MaxScale = 1e30
