package spec

// Target describes one generated kernel set.
type Target struct {
	Name    string
	Lanes   int // 32-bit lanes in a vector
	Rows    int // weight rows in a tile, which is one or two panels wide
	Product Product
}

// Product is how a target multiplies quantized activations by weights. All give the same sums.
type Product int

const (
	// Quads sums four byte products into each 32-bit lane with one instruction.
	Quads Product = iota
	// Pairs sums two byte products into each 16-bit lane, and widens the sums after each chunk.
	Pairs
	// Shorts has no byte product. It widens both operands and sums two products into each lane.
	Shorts
)

// The generated sets.
var (
	AVX2         = Target{"avx2", 8, 6, Pairs}
	AVX512VNNI   = Target{"avx512-vnni", 16, 8, Quads}
	NEON         = Target{"neon", 4, 8, Quads}
	SIMD128      = Target{"simd128", 4, 4, Shorts}
	RelaxedDot   = Target{"relaxed-dot", 4, 4, Quads}
	RelaxedPairs = Target{"relaxed-pairs", 4, 4, Pairs}

	// Wasm orders the sets in a kernel module. The SIMD128 module has only the first.
	Wasm = []Target{SIMD128, RelaxedDot, RelaxedPairs}
)

// Vector is the bytes in a vector.
func (t Target) Vector() int { return 4 * t.Lanes }

// Steps is how many 32-bit words a chunk of one token's or one row's integers fills.
func (t Target) Steps() int {
	if t.Product == Shorts {
		return Chunk / 2
	}
	return Chunk / 4
}

// A quantized panel has these vectors, whose lanes are tokens:
//
//	the scale
//	the excess that WeightOffset adds to a sum, negated (zero with Pairs)
//	for each chunk: Steps words of activations, then with Pairs the chunk's excess in 16 bits
const QuantizedHeader = 2

// ChunkVectors is how many vectors a chunk takes in a quantized panel.
func (t Target) ChunkVectors() int {
	if t.Product == Pairs {
		return t.Steps() + 1
	}
	return t.Steps()
}
