package modelfile

import (
	"encoding/binary"
	"math"
	"slices"
)

// TableBits lists the sizes of a code that a Table can have.
var TableBits = []int{2, 3, 4, 8}

// Table holds embeddings as packed codes. A value is (code − (2^Bits−1)/2) · scale, so every level
// is used and none is zero. Rows are unpacked one at a time, when they are looked up.
type Table struct {
	Rows, Cols, Bits int
	Codes            []byte    // (rows, groups·bits): each row is a little-endian stream of bits, padded to whole groups
	Scales           []float32 // (rows)
}

// group is the number of codes that fill whole bytes, whatever their size.
const group = 8

func rowBytes(cols, bits int) int { return (cols + group - 1) / group * bits }

// NewTable rounds values, (rows, cols), with the scale for each row that leaves the least squared
// error. Rounding a table's own Floats gives the same table. Without values the table is empty.
func NewTable(values []float32, cols, bits int) Table {
	if !slices.Contains(TableBits, bits) {
		panic("modelfile: a table cannot have codes of this size")
	}
	if len(values) == 0 {
		return Table{}
	}
	rows, size := len(values)/cols, rowBytes(cols, bits)
	t := Table{rows, cols, bits, make([]byte, 0, rows*size+group), make([]float32, rows)}
	for r := range rows {
		row := values[r*cols:][:cols]
		t.Scales[r] = bestScale(row, bits)
		t.Codes = appendCodes(t.Codes, row, t.Scales[r], bits)
	}
	return t
}

// middle is the code that would stand for zero, and also the largest level.
func middle(bits int) float32 { return float32(int(1)<<bits-1) / 2 }

// bestScale tries each scale that is a whole number of bins of a histogram of the row's magnitudes.
// Levels then change at the edges of bins, so the histogram gives each scale's error exactly.
func bestScale(row []float32, bits int) float32 {
	const bins, signBit = 256, 1 << 31
	var largestBits uint32
	for _, v := range row {
		largestBits = max(largestBits, math.Float32bits(v)&^signBit)
	}
	largest := math.Float32frombits(largestBits)
	if largest < 1e-30 {
		return 0
	} else if !positive(largest) {
		return largest // Write refuses it
	}
	levels := 1 << (bits - 1) // on either side of zero
	widest := bins / levels   // the scale that clips nothing
	bin := float64(largest) / float64(middle(bits)) / float64(widest)

	var beyond [bins]struct{ count, sum float64 } // of the magnitudes from each bin upwards, in bins
	perBin := 1 / bin
	for _, v := range row {
		x := math.Abs(float64(v)) * perBin
		b := &beyond[uint8(x)]
		b.count, b.sum = b.count+1, b.sum+x
	}
	for i := bins - 2; i >= 0; i-- {
		beyond[i].count += beyond[i+1].count
		beyond[i].sum += beyond[i+1].sum
	}
	best, leastError := widest, math.Inf(1)
	for width := widest; width > 0; width-- {
		// Passing edge k raises a value's level by 1, and the level's square by 2k.
		products, squares := beyond[0].sum/2, beyond[0].count/4
		for k := 1; k < levels; k++ {
			products, squares = products+beyond[k*width].sum, squares+float64(2*k)*beyond[k*width].count
		}
		if e := float64(width) * (float64(width)*squares - 2*products); e < leastError {
			best, leastError = width, e
		}
	}
	// With a byte of precision to spare, level · scale is exact, and the scale can be found again.
	return math.Float32frombits((math.Float32bits(float32(float64(best)*bin)) + 0x80) &^ 0xff)
}

func appendCodes(codes []byte, row []float32, scale float32, bits int) []byte {
	var inverse float32
	if scale > 0 {
		inverse = 1 / scale
	}
	top := 1<<bits - 1
	centre := float32(top+1) / 2
	for values := range slices.Chunk(row, group) {
		var word uint64
		for _, v := range slices.Backward(values) {
			word = word<<(bits&63) | uint64(min(max(int(float32(v*inverse)+centre), 0), top))
		}
		codes = binary.LittleEndian.AppendUint64(codes, word)[:len(codes)+bits]
	}
	return codes
}

// AddRow adds one row's values to sum, (cols).
func (t *Table) AddRow(sum []float32, row int) {
	codes, scale := t.Codes[row*rowBytes(t.Cols, t.Bits):], t.Scales[row]
	bits, mask, centre := uint(t.Bits)&63, uint64(1)<<t.Bits-1, middle(t.Bits)
	// The conversion keeps Arm from fusing, and so rounding differently.
	value := func(word uint64) float32 { return float32((float32(int32(word&mask)) - centre) * scale) }
	// Whole groups are written out, because Go's loops are slow in wasm.
	for sum = sum[:t.Cols]; len(sum) >= group && len(codes) >= 8; sum, codes = sum[group:], codes[bits:] {
		word, s := binary.LittleEndian.Uint64(codes), (*[group]float32)(sum)
		s[0], word = s[0]+value(word), word>>bits
		s[1], word = s[1]+value(word), word>>bits
		s[2], word = s[2]+value(word), word>>bits
		s[3], word = s[3]+value(word), word>>bits
		s[4], word = s[4]+value(word), word>>bits
		s[5], word = s[5]+value(word), word>>bits
		s[6], word = s[6]+value(word), word>>bits
		s[7] += value(word)
	}
	var last [8]byte // what is left: a part of a group, or the end of the table
	copy(last[:], codes)
	for i := range sum {
		sum[i] += value(binary.LittleEndian.Uint64(last[:]) >> (uint(i) * bits))
	}
}

// Floats unpacks the whole table, (rows, cols).
func (t *Table) Floats() []float32 {
	values := make([]float32, t.Rows*t.Cols)
	for row := range t.Rows {
		t.AddRow(values[row*t.Cols:], row)
	}
	return values
}
