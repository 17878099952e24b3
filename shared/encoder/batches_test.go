package encoder

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTwoThreadsTakeWholeBatchesOnlyWhereThatKeepsBothBusy(t *testing.T) {
	for name, c := range map[string]struct {
		lengths []int
		spread  bool
		tokens  []int // of each batch
	}{
		"a sentence":         {[]int{90}, false, []int{90}},
		"two words":          {[]int{5, 5}, false, []int{10}},
		"a long and a short": {[]int{200, 20}, false, []int{220}},
		"a report":           {report, true, []int{118, 100}},
		"two documents":      {[]int{512, 512}, true, []int{512, 512}},
		"three documents":    {[]int{512, 512, 512}, false, []int{512, 512, 512}},
		"many sentences":     {slices.Repeat([]int{64}, 65), true, append(slices.Repeat([]int{256}, 16), 64)},
	} {
		windows := randomWindows(c.lengths...)
		b := batches{windows: windows, tokens: countTokens(windows)}
		assert.Equal(t, c.spread, b.spreadOver(make([]int, 2)), name)
		var got []int
		for _, tokens := b.next(); tokens > 0; _, tokens = b.next() {
			got = append(got, tokens)
		}
		assert.Equal(t, c.tokens, got, name)
	}
}
