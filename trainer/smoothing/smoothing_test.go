package smoothing_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/trainer/job"
	"shiwake/trainer/smoothing"
	"shiwake/trainer/torch"
)

const (
	sport = iota
	baseball
	football
	politics
	election
)

func news(kind job.SmoothingKind) *job.Job {
	j := &job.Job{Labels: 5}
	j.Smoothing = job.Smoothing{Kind: kind, Strength: 0.2}
	j.Train = slices.Repeat([]job.Example{
		{Labels: []int{sport, baseball}}, {Labels: []int{sport, baseball}}, {Labels: []int{sport, football}}, {Labels: []int{football}},
		{Labels: []int{sport}}, {Labels: []int{politics, election}}, {Labels: []int{politics}}, {},
	}, 40)
	return j
}

func target(t *testing.T, j *job.Job, gold ...int) (y []float32) {
	require.NoError(t, torch.Run(torch.CPU, func(s *torch.Scope) error {
		targets := smoothing.New(s, j, rand.New(rand.NewPCG(1, 0)))
		for range 3 {
			targets.Rebuild()
		}
		y = targets.Of([]*job.Example{{Labels: gold}})[0]
		return nil
	}))
	return y
}

func TestFixedTargets(t *testing.T) {
	require.Equal(t, []float32{1, 1, 0, 0, 0}, target(t, news(job.NoSmoothing), sport, baseball))
	require.InDeltaSlice(t, []float32{0.9, 0.9, 0.1, 0.1, 0.1}, target(t, news(job.Uniform), sport, baseball), 1e-6)

	// With 3 more rows about politics, PMI(sport, baseball) = ln(2·11/(4·2)) and PMI(sport, football) = ln(11/(4·2)).
	j := news(job.PPMI)
	j.Train = append(j.Train[:8:8], slices.Repeat(j.Train[6:7], 3)...)
	require.InDeltaSlice(t, []float64{0.8, 0.8, 0.2 * math.Log(11.0/8) / math.Log(22.0/8), 0, 0}, target(t, j, sport, baseball), 1e-6)
}

func TestSoftTargetsFollowCoOccurrence(t *testing.T) {
	for _, kind := range []job.SmoothingKind{job.PPMI, job.Learned} {
		require.Less(t, target(t, news(kind), sport, baseball)[baseball], float32(0.95), kind)
		y := target(t, news(kind), sport)
		require.Greater(t, y[baseball], 2*y[election], kind)
		y = target(t, news(kind), politics)
		require.Greater(t, y[election], 2*y[baseball], kind)
	}
}

func TestManyLabelsNeedNoDenseTable(t *testing.T) {
	const labels = 10_000
	for _, kind := range []job.SmoothingKind{job.PPMI, job.Learned} {
		j := news(kind)
		j.Labels, j.Train = labels, j.Train[:32]
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.Len(t, target(t, j, sport), labels)
		runtime.ReadMemStats(&after)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(labels*labels/2), kind)
	}
}

// BenchmarkEpoch is all that smoothing adds to an epoch of the second paper's size.
func BenchmarkEpoch(b *testing.B) {
	const labels, rows, labelsPerRow = 1052, 35_000, 5
	random := rand.New(rand.NewPCG(1, 0))
	j, longTail := &job.Job{Labels: labels, Train: make([]job.Example, rows)}, rand.NewZipf(random, 1.1, 2, labels-1)
	for i := range j.Train {
		for range labelsPerRow {
			j.Train[i].Labels = append(j.Train[i].Labels, int(longTail.Uint64()))
		}
		j.Train[i].Labels = slices.Compact(slices.Sorted(slices.Values(j.Train[i].Labels)))
	}
	for _, kind := range []job.SmoothingKind{job.NoSmoothing, job.Uniform, job.PPMI, job.Learned} {
		j.Smoothing = job.Smoothing{Kind: kind, Strength: 0.1}
		b.Run(string(kind), func(b *testing.B) {
			require.NoError(b, torch.Run(torch.CPU, func(s *torch.Scope) error {
				for b.Loop() {
					targets := smoothing.New(s, j, random)
					targets.Rebuild()
					for batch := range slices.Chunk(job.Pointers(j.Train), 16) {
						targets.Of(batch)
					}
				}
				return nil
			}))
		})
	}
}
