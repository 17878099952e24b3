package encoder

import (
	"slices"
	"testing"

	"shiwake/shared/kernel"
	"shiwake/shared/modelfile"
)

var benchShapes = []struct {
	name string
	modelfile.Config
}{
	{"12x384", bertShape(384, 12, 1536, 12, 512)},
	{"bert-base", bertShape(768, 12, 3072, 12, 512)},
	{"modernbert-10x256", modernShape(256, 4, 1024, 10, 512, 64)},
}

var report = []int{18, 31, 44, 25, 12, 37, 29, 22}

func eachBenchShape(b *testing.B, bench func(b *testing.B, set *kernel.Set, c modelfile.Config)) {
	sets := kernel.Available()
	for _, set := range sets[:len(sets)-1] {
		for _, shape := range benchShapes {
			b.Run(set.Name+"/"+shape.name, func(b *testing.B) { bench(b, set, shape.Config) })
		}
	}
}

// BenchmarkPool's GOPS count two operations for each weight and token, and nothing else.
func BenchmarkPool(b *testing.B) {
	eachBenchShape(b, func(b *testing.B, set *kernel.Set, c modelfile.Config) {
		weights := len(c.Attention) * c.Width * (4*c.Width + upWidth(c) + c.Intermediate)
		for _, input := range []struct {
			name    string
			lengths []int
		}{{"sentence", []int{20}}, {"report", report}, {"sentences", slices.Repeat(report, 20)}, {"document", []int{512}}} {
			b.Run(input.name, func(b *testing.B) {
				e, windows := randomEncoder(set, c), randomWindows(input.lengths...)
				out := make([]float32, len(windows)*c.Width)
				e.Pool(windows[:1], out)
				for b.Loop() {
					e.Pool(windows, out)
				}
				b.ReportMetric(2*float64(weights)*float64(countTokens(windows)*b.N)/float64(b.Elapsed()), "GOPS")
			})
		}
	})
}

func BenchmarkNew(b *testing.B) {
	eachBenchShape(b, func(b *testing.B, set *kernel.Set, c modelfile.Config) {
		for b.Loop() {
			b.StopTimer()
			w := randomWeights(c)
			b.StartTimer()
			newOn(set, w)
		}
	})
}
