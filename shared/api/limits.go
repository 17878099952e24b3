package api

import "time"

// The limits on one request. They keep the largest within a worker's memory, and with the default
// encoder near its usual 30 s of processor time. A server has the same, so that a client can use either.
const (
	MaxBodyBytes = 256 << 10
	maxTexts     = 1000
	maxSentences = 5000
	// maxScores bounds an answer, which may name every label for every text and sentence.
	maxScores = 100_000
	// maxExplained is in code points. An explanation reads a long text nine times.
	maxExplained = 8000
)

var limits = map[string]int{
	"bodyBytes": MaxBodyBytes, "texts": maxTexts, "sentences": maxSentences,
	"scores": maxScores, "explainedCharacters": maxExplained,
}

// The limits on requests that wait for their turn.
const (
	maxWaiting = 256
	maxWait    = 30 * time.Second
)
