package worker

import (
	"fmt"

	"shiwake/shared/api"
	"shiwake/shared/modelfile"
)

const (
	// isolateBytes is the platform's limit on a worker's memory. Its other limits are far off:
	// a model of this size is a handful of static assets, and is no part of the script.
	isolateBytes = 128e6
	// fixedBytes covers Go's runtime, the largest request, garbage not yet collected, and
	// JavaScript's heap with the bodies of other requests.
	fixedBytes = 34e6
	// answerCopies counts an answer's results, its JSON, and JavaScript's copy.
	answerCopies = 3
	// tokenizerGrowth is a loaded tokenizer's size over its stored size.
	tokenizerGrowth = 4
	// batchTokens is the least that the encoder makes room for.
	batchTokens = 256
)

// checkFit refuses a model that could run out of memory, which would fail only after deployment,
// and perhaps only on a long text.
func checkFit(file []byte, m *modelfile.Model) error {
	if need := memoryNeeded(len(file), m); need > isolateBytes {
		return fmt.Errorf("the model (%.0f MB) would need about %.0f MB of memory, and Cloudflare limits a worker to %.0f MB; "+
			"train one that is %.0f MB smaller, with a smaller --encoder or fewer --layers, or run this one with `trainer serve`",
			float64(len(file))/1e6, float64(need)/1e6, isolateBytes/1e6, max(1, float64(need-isolateBytes)/1e6))
	}
	return nil
}

func memoryNeeded(fileBytes int, m *modelfile.Model) int {
	e := &m.Encoder
	floatsPerToken := 6*e.Width + e.Intermediate
	if e.Family == modelfile.ModernBERT {
		floatsPerToken += 2 * e.Intermediate
	}
	scratch := 2 * 4 * floatsPerToken * max(e.Window, batchTokens) // buffers grow by doubling
	return fileBytes + tokenizerGrowth*len(m.Tokenizer) + scratch + answerCopies*api.LargestAnswer(m.Labels) + fixedBytes
}
