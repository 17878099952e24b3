package modelfile_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/modelfile"
)

func gaussian(n int) []float32 {
	r, values := rand.New(rand.NewPCG(1, 2)), make([]float32, n)
	for i := range values {
		values[i] = float32(r.NormFloat64())
	}
	return values
}

func meanSquaredError(a, b []float32) (sum float64) {
	for i := range a {
		sum += math.Pow(float64(a[i]-b[i]), 2)
	}
	return sum / float64(len(a))
}

func TestTableUnpacksAsDocumented(t *testing.T) {
	table := modelfile.Table{Rows: 1, Cols: 4, Bits: 3, Codes: []byte{0b01_111_000, 0b0000_100_1, 0}, Scales: []float32{2}}
	assert.Equal(t, []float32{-7, 7, 3, 1}, table.Floats())
}

func TestTableErrorIsNearTheLeastOfAnyScale(t *testing.T) {
	for _, bits := range modelfile.TableBits {
		for row := range slices.Chunk(gaussian(5*381), 381) {
			row[0] *= 4
			top, least := float64(int(1)<<bits-1)/2, math.Inf(1)
			for clip := 0.2; clip < 16; clip *= 1.005 {
				scale, rounded := clip/top, make([]float32, len(row))
				for i, v := range row {
					rounded[i] = float32(scale * min(max(math.Floor(float64(v)/scale)+0.5, -top), top))
				}
				least = min(least, meanSquaredError(row, rounded))
			}
			slack := 1.03
			if bits == 8 { // the search above also finds scales that are merely lucky
				slack = 1.25
			}
			table := modelfile.NewTable(row, len(row), bits)
			assert.Less(t, meanSquaredError(row, table.Floats()), slack*least, "%d bits", bits)
		}
	}
}

func TestRoundingTwiceChangesNothing(t *testing.T) {
	for _, bits := range modelfile.TableBits {
		for _, cols := range []int{1, 3, 8, 21, 384} {
			values := slices.Concat(gaussian(200*cols), make([]float32, cols), slices.Repeat([]float32{-3e20}, cols), slices.Repeat([]float32{1e-40}, cols))
			once := modelfile.NewTable(values, cols, bits)
			require.Equal(t, once, modelfile.NewTable(once.Floats(), cols, bits), "%d bits, %d columns", bits, cols)
		}
	}
}

func BenchmarkTable(b *testing.B) {
	const rows, cols = 44_000, 384
	values := gaussian(rows * cols)
	for _, bits := range modelfile.TableBits {
		var table modelfile.Table
		b.Run("new/"+strconv.Itoa(bits), func(b *testing.B) {
			for b.Loop() {
				table = modelfile.NewTable(values, cols, bits)
			}
		})
		b.Run("row/"+strconv.Itoa(bits), func(b *testing.B) {
			for sum := make([]float32, cols); b.Loop(); {
				table.AddRow(sum, 7)
			}
		})
	}
}
