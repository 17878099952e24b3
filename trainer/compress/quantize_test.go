package compress_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/encoder"
	"shiwake/trainer/compress"
	"shiwake/trainer/traintest"
)

// This is the chain from transformers' files to the engine. `make test` also runs it in WebAssembly.
func TestEngineMatchesTransformers(t *testing.T) {
	for _, name := range traintest.Encoders {
		t.Run(name, func(t *testing.T) {
			g := traintest.Load(t, name)
			quantized, _ := compress.Quantize(g.Model, 8)
			engine := encoder.New(&quantized)
			for i, text := range g.Texts {
				windows := g.Tokenizer.Windows(text, g.Model.Window)
				require.Equal(t, g.IDs[i:i+1], windows)
				got := make([]float32, g.Model.Width)
				engine.Pool(windows, got)
				require.Less(t, relativeError(g.Pooled[i], got), 0.04, text)
			}
		})
	}
}

func relativeError(want, got []float32) float64 {
	var difference, size float64
	for i, w := range want {
		difference, size = math.Hypot(difference, float64(w-got[i])), math.Hypot(size, float64(w))
	}
	return difference / size
}
