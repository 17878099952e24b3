package encoder

import (
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/kernel"
	"shiwake/shared/modelfile"
)

func bertShape(width, heads, intermediate, layers, window int) modelfile.Config {
	return modelfile.Config{
		Family: modelfile.BERT, Width: width, Heads: heads, Intermediate: intermediate,
		Window: window, NormEpsilon: 1e-12, Attention: make([]modelfile.Attention, layers),
	}
}

// modernShape makes every third layer global, as ModernBERT does.
func modernShape(width, heads, intermediate, layers, window, reach int) modelfile.Config {
	c := bertShape(width, heads, intermediate, layers, window)
	c.Family, c.NormEpsilon = modelfile.ModernBERT, 1e-5
	for i := range c.Attention {
		c.Attention[i] = modelfile.Attention{Reach: reach, RopeTheta: 100}
		if i%3 == 0 {
			c.Attention[i] = modelfile.Attention{RopeTheta: 160000}
		}
	}
	return c
}

func firstTokenOf(c modelfile.Config) modelfile.Config {
	c.Pooling = modelfile.FirstToken
	return c
}

var shapes = []modelfile.Config{
	bertShape(32, 4, 37, 2, 40),
	firstTokenOf(bertShape(24, 2, 40, 2, 40)),
	bertShape(21, 3, 48, 2, 300),
	modernShape(32, 4, 48, 3, 40, 4),
	modernShape(66, 3, 37, 2, 70, 9),
	bertShape(40, 2, 8, 0, 40),
	modernShape(16, 2, 8, 0, 40, 4),
}

func eachShape(t *testing.T, test func(t *testing.T, c modelfile.Config)) {
	for _, c := range shapes {
		t.Run(fmt.Sprintf("%s-%d", c.Family, c.Width), func(t *testing.T) { test(t, c) })
	}
}

func randomEncoder(set *kernel.Set, c modelfile.Config) *Encoder { return newOn(set, randomWeights(c)) }

func randomWindows(lengths ...int) [][]int32 {
	r := rand.New(rand.NewPCG(3, 4))
	windows := make([][]int32, len(lengths))
	for i, n := range lengths {
		for range n {
			windows[i] = append(windows[i], r.Int32N(vocabulary))
		}
	}
	return windows
}

func mixedWindows(count, longest int) [][]int32 {
	lengths := []int{1, longest}
	for i := range count - 2 {
		lengths = append(lengths, 1+i*7%40)
	}
	return randomWindows(lengths...)
}

func pooled(e *Encoder, windows [][]int32) []float32 {
	out := make([]float32, len(windows)*e.Width)
	e.Pool(windows, out)
	return out
}

func withThreads(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestMatchesFloat64Reference(t *testing.T) {
	eachShape(t, func(t *testing.T, c modelfile.Config) {
		e, weights := randomEncoder(kernel.Best(), c), randomWeights(c)
		for _, window := range mixedWindows(6, c.Window) {
			got := pooled(e, [][]int32{window})
			var errors, size float64
			for i, want := range reference(weights, window) {
				errors += math.Pow(float64(got[i])-want, 2)
				size += want * want
			}
			assert.Less(t, math.Sqrt(errors/size), 0.02, "%d tokens", len(window))
		}
	})
}

func TestResultIgnoresBatchThreadsAndKernels(t *testing.T) {
	eachShape(t, func(t *testing.T, c modelfile.Config) {
		windows := mixedWindows(30, c.Window)
		oracle := randomEncoder(kernel.Plain, c)
		var alone []float32
		for i := range windows {
			alone = append(alone, pooled(oracle, windows[i:i+1])...)
		}
		for _, set := range kernel.Available() {
			for _, threads := range []int{1, 3} {
				withThreads(t, threads)
				assert.Equal(t, alone, pooled(randomEncoder(set, c), windows), "%s on %d threads", set.Name, threads)
			}
		}
	})
}

var update = flag.Bool("update", false, "rewrite the golden file")

//go:embed testdata/results.sha256
var golden string

// make test also runs this in Chromium and on arm64, whose compiler fuses whatever it may.
func TestSameOnEveryTarget(t *testing.T) {
	digest := sha256.New()
	for _, c := range shapes {
		require.NoError(t, binary.Write(digest, binary.LittleEndian, pooled(randomEncoder(kernel.Best(), c), mixedWindows(6, c.Window))))
	}
	got := fmt.Sprintf("%x\n", digest.Sum(nil))
	if *update {
		require.NoError(t, os.WriteFile("testdata/results.sha256", []byte(got), 0o644))
		return
	}
	assert.Equal(t, golden, got)
}

func TestConcurrentCallsShareBoundedScratch(t *testing.T) {
	withThreads(t, 2)
	e := randomEncoder(kernel.Best(), shapes[0])
	windows := mixedWindows(300, e.Window)
	want := pooled(e, windows)
	var callers sync.WaitGroup
	for n := 0; n < len(windows); n += 37 {
		callers.Go(func() { assert.Equal(t, want[:n*e.Width], pooled(e, windows[:n])) })
	}
	callers.Wait()
	assert.LessOrEqual(t, len(e.pool.passes), 2)
}

func TestWarmCallsAllocateNothing(t *testing.T) {
	eachShape(t, func(t *testing.T, c modelfile.Config) {
		e, windows := randomEncoder(kernel.Best(), c), mixedWindows(5, 40)
		out := pooled(e, windows)
		assert.Zero(t, testing.AllocsPerRun(5, func() { e.Pool(windows, out) }))
	})
}

func TestPanicsOnImpossibleWindowsAndStaysUsable(t *testing.T) {
	e := randomEncoder(kernel.Best(), shapes[0])
	want := pooled(e, randomWindows(5))
	for _, window := range [][]int32{{}, {-1}, {vocabulary}, make([]int32, e.Window+1)} {
		assert.Panics(t, func() { pooled(e, [][]int32{window}) })
	}
	assert.Equal(t, want, pooled(e, randomWindows(5)))
}

func TestWorkersPanicsReachTheCallerAndLeaveItUsable(t *testing.T) {
	withThreads(t, 2)
	e := randomEncoder(kernel.Best(), shapes[0])
	windows := mixedWindows(300, e.Window) // enough for each thread to take whole batches
	want, whole := pooled(e, windows), e.tokens
	e.tokens.Scales = nil
	for range 3 { // more than there are turns
		assert.Panics(t, func() { pooled(e, windows) })
	}
	e.tokens = whole
	assert.Equal(t, want, pooled(e, windows))
	assert.Zero(t, e.pool.busy.Load())
}
