package kernel

import (
	"math/rand/v2"
	"testing"
	"time"
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// BenchmarkPeak times the matrix tile alone, on quantized operands that fit in the first-level
// cache. It reports the best of its runs, which a busy machine hardly affects.
func BenchmarkPeak(b *testing.B) {
	const outputs, inputs, repeats = 24, 384, 2000
	for _, s := range vectorSets() {
		b.Run(s.Name, func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 0))
			tokens, v := 2*s.Lanes, s.NewOps().(*vector)
			v.Linear(s.NewTensor(outputs), tensorOf(s, randomRows(r, tokens, inputs)), packCopy(s, randomDense(r, outputs, inputs)))
			best := time.Hour
			for b.Loop() {
				start := time.Now()
				for range repeats {
					v.run(spec.MultiplyTwo, unsafe.Pointer(&v.caller.multiply))
				}
				best = min(best, time.Since(start))
			}
			b.ReportMetric(float64(2*tokens*outputs*inputs*repeats)/float64(best), "GOPS")
		})
	}
}
