// Package spec holds what the plain kernels, the generator and the driver must agree on:
// constants, memory layouts and the arguments of each generated kernel.
package spec

// Activations are quantized per token so that sixteen products can be summed in 16 bits, which
// doubles the speed on x86 without VNNI. Inputs are read in chunks. The first two of every four
// inputs in a chunk share one 16-bit sum, and the last two share another.
const (
	Chunk           = 32
	ActivationLimit = 127
	// SumLimit bounds the magnitudes that share a sum. Rounding adds at most 8, and 520·63 < 2¹⁵.
	SumLimit = 512
)

const (
	// DotSums is how many partial sums a product of floats has on every target: the widest vector's lanes.
	DotSums = 16
	// WeightOffset moves a weight into 0…127, where relaxed SIMD defines its dot product.
	WeightOffset = 64
	// ShortLimit is the largest magnitude of attention's 16-bit operands.
	ShortLimit = 32767
	// MinScale keeps a row of zeros from being divided by zero.
	MinScale = 1e-12
	// Rounder is 1.5·2²³. Adding it to a float32 leaves the nearest integer in the low bits.
	Rounder = 3 << 22
	// ExpFloor is the power of two, below a query's best score, at which a key's weight is zero.
	ExpFloor = -30
	// ExpAtFloor is 2^ExpFloor.
	ExpAtFloor = 1.0 / (1 << -ExpFloor)
	// TailEnd is where Tail stops; beyond it GELU is within 2e-6 of max(x, 0).
	TailEnd = 5
)

// Minimax polynomials, highest power first.
var (
	// Exp2 is within 3e-6 of 2^x on [-½, ½], relatively, and exact at 0.
	Exp2 = [...]float32{0.009582875, 0.055906482, 0.24024099, 0.6931242, 1}
	// Tail is the eighth root of the normal distribution's upper tail. It gives GELU to within 2e-6.
	Tail = [...]float32{-0.000190731439, 0.0019385428, -0.00110705636, -0.0317196271, -0.0914947536, 0.917004918}
)
