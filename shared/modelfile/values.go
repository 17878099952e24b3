package modelfile

import (
	"math"
	"slices"
	"strconv"
	"unsafe"
)

// values is a field of a Model, seen as a tensor's bytes. Nothing is copied in either direction.
type values interface {
	dtype() (name string, width int)
	bytes() []byte
	alias(data []byte, shape []int)
	problem(shape []int) string // empty if there is none
}

type integerValues[T int8 | uint8 | uint16 | uint32] struct {
	field *[]T
	name  string
}

func (v integerValues[T]) dtype() (string, int)       { return v.name, int(unsafe.Sizeof(T(0))) }
func (v integerValues[T]) bytes() []byte              { return recast[byte](*v.field) }
func (v integerValues[T]) alias(data []byte, _ []int) { *v.field = recast[T](data) }
func (integerValues[T]) problem([]int) string         { return "" }

type floatValues struct{ field *[]float32 }

func (floatValues) dtype() (string, int)         { return "F32", 4 }
func (v floatValues) bytes() []byte              { return recast[byte](*v.field) }
func (v floatValues) alias(data []byte, _ []int) { *v.field = recast[float32](data) }

func (v floatValues) problem([]int) string {
	infinity := math.Float32bits(float32(math.Inf(1)))
	for _, bits := range recast[uint32](*v.field) {
		if bits&infinity == infinity {
			return "has a value that is not finite"
		}
	}
	return ""
}

type tableValues struct {
	field      *Table
	cols, bits int
}

func (tableValues) dtype() (string, int) { return "U8", 1 }
func (v tableValues) bytes() []byte      { return v.field.Codes }

func (v tableValues) alias(data []byte, shape []int) {
	v.field.Rows, v.field.Cols, v.field.Bits, v.field.Codes = shape[0], v.cols, v.bits, data
}

func (v tableValues) problem(shape []int) string {
	return shapeProblem(v.field.Rows, v.field.Cols, shape[0], v.cols)
}

func shapeProblem(rows, cols, wantRows, wantCols int) string {
	if rows != wantRows || cols != wantCols {
		return "is not " + strconv.Itoa(wantRows) + " × " + strconv.Itoa(wantCols)
	}
	return ""
}

type matrixValues struct{ field *Matrix }

func (matrixValues) dtype() (string, int) { return "I8", 1 }
func (v matrixValues) bytes() []byte      { return recast[byte](v.field.Values) }

func (v matrixValues) alias(data []byte, shape []int) {
	v.field.Rows, v.field.Cols, v.field.Values = shape[0], shape[1], recast[int8](data)
}

func (v matrixValues) problem(shape []int) string {
	for chunk := range slices.Chunk(v.bytes(), chunkSize) {
		if !within(chunk) {
			return "has a value beyond ±" + strconv.Itoa(WeightLimit)
		}
	}
	return shapeProblem(v.field.Rows, v.field.Cols, shape[0], shape[1])
}

// chunkSize is how many bytes one call scans. A browser can swap in optimised code only between calls.
const chunkSize = 32 << 10

// within reports whether every signed byte has a magnitude of at most WeightLimit, which is one less than
// a power of two. It looks at eight bytes at once, since this pass is a large part of the load time.
func within(data []byte) bool {
	const ones = 0x0101010101010101
	type block [8]uint64
	var seen uint64
	start := min(len(data), int(-uintptr(unsafe.Pointer(unsafe.SliceData(data)))%8))
	blocks := recast[block](data[start:])
	for i := range blocks {
		b := &blocks[i]
		seen |= magnitudes(b[0]) | magnitudes(b[1]) | magnitudes(b[2]) | magnitudes(b[3]) |
			magnitudes(b[4]) | magnitudes(b[5]) | magnitudes(b[6]) | magnitudes(b[7])
	}
	for _, edge := range [][]byte{data[:start], data[start+len(recast[byte](blocks)):]} {
		for _, b := range edge {
			seen |= magnitudes(uint64(b))
		}
	}
	return seen&^(ones*WeightLimit) == 0
}

// magnitudes gives the absolute value of each of eight signed bytes.
func magnitudes(x uint64) uint64 {
	negative := x >> 7 & 0x0101010101010101
	return x ^ negative*0xff + negative
}

// recast sees a slice's memory as whole elements of another type.
func recast[To, From any](s []From) []To {
	n := len(s) * int(unsafe.Sizeof(*new(From))) / int(unsafe.Sizeof(*new(To)))
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}
