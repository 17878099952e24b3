package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/kernel/internal/spec"
	"shiwake/shared/modelfile"
)

func TestGELUIsCloseToExact(t *testing.T) {
	for x := float32(-12); x < 12; x += 1.0 / 256 {
		exact := float64(x) * math.Erfc(-float64(x)/math.Sqrt2) / 2
		require.InDelta(t, exact, gelu(x), 2.5e-6, x)
	}
}

func TestExp2IsCloseToExact(t *testing.T) {
	for x := float32(0); x > -40; x -= 1.0 / 256 {
		exact := math.Exp2(float64(x))
		require.InDelta(t, exact, exp2(x), 3.1e-6*exact+spec.ExpAtFloor, x)
	}
	assert.Zero(t, exp2(spec.ExpFloor))
	assert.Zero(t, exp2(float32(math.Inf(-1))))
}

func TestQuantizeRoundsToNearestAndBoundsEachSum(t *testing.T) {
	for _, x := range randomRows(rand.New(rand.NewPCG(1, 0)), 300, 100) {
		q := make([]int8, len(x))
		scale := quantize(q, x)
		sums := map[[2]int]int{}
		var largest, largestSum int
		for i, v := range q {
			require.InDelta(t, x[i], float32(v)*scale, 0.5001*float64(scale))
			size, shared := int(max(v, -v)), [2]int{i / spec.Chunk, i % 4 / 2}
			sums[shared] += size
			largest, largestSum = max(largest, size), max(largestSum, sums[shared])
		}
		require.LessOrEqual(t, largestSum*modelfile.WeightLimit, math.MaxInt16)
		wastesNoRange := largest == spec.ActivationLimit || largestSum >= spec.SumLimit-8
		require.True(t, wastesNoRange || peak(x) == 0)
	}
}

func TestAttendIsCloseToFloat64(t *testing.T) {
	const tokens, width = 512, 64
	r := rand.New(rand.NewPCG(1, 0))
	qkv, sight := make(rows, tokens), randomSight(r, tokens)
	for token := range qkv {
		for range 3 * width {
			qkv[token] = append(qkv[token], float32(2*r.NormFloat64()))
		}
	}
	out := Plain.NewTensor(width)
	Plain.NewOps().Attend(out, tensorOf(Plain, qkv), 1, sight)

	for query := 0; query < tokens; query += 13 {
		var total float64
		want := make([]float64, width)
		for _, key := range qkv[sight[query].From:sight[query].To] {
			var score float64
			for i := range width {
				score += float64(qkv[query][i]) * float64(key[width+i])
			}
			weight := math.Exp(score / math.Sqrt(width))
			total += weight
			for i := range want {
				want[i] += weight * float64(key[2*width+i])
			}
		}
		for i, got := range out.row(query) {
			require.InDelta(t, want[i]/total, got, 0.005) // the int8 step that follows is about 0.04
		}
	}
}
