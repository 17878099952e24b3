package train

import (
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/modelfile"
	"shiwake/trainer/job"
	"shiwake/trainer/weights"
)

func settle(t *testing.T, o Options, layers, unlabelled int) *job.Job {
	j := &job.Job{
		Model: &weights.Model[weights.Array]{
			Config: modelfile.Config{Width: 768, Attention: make([]modelfile.Attention, layers)},
			Layers: make([]weights.Layer[weights.Array], layers),
		},
		Train: make([]job.Example, 869), Unlabelled: make([]job.Example, unlabelled), NeverEmpty: true,
	}
	o.Precision = "float32"
	require.NoError(t, o.apply(j, layers))
	return j
}

func TestTMixPaperRecipe(t *testing.T) {
	want := job.Settings{
		Epochs: 20, BatchSize: 8, LearningRate: 1e-5, HeadRate: 1e-3, Dropout: 0.1, Threshold: 0.5, Bare: true,
		Mixing:       job.Mixing{Share: 1, Alpha: 16, Depths: []int{7, 9, 12}},
		SelfTraining: job.SelfTraining{BatchSize: 8, Weight: 1, Temperature: 0.5, Gamma: 0.8, HingeWeight: 0.1},
		Smoothing:    job.Smoothing{Kind: job.NoSmoothing, Strength: 0.02},
	}
	j := settle(t, Options{Recipe: "tmix-paper", Method: "auto"}, 12, 0)
	require.Equal(t, want, j.Settings)
	require.False(t, j.NeverEmpty)
	require.Len(t, j.Model.Layers, 12)

	want.BatchSize, want.LearningRate, want.HeadRate = 4, 5e-6, 5e-4
	require.Equal(t, want, settle(t, Options{Recipe: "tmix-paper"}, 12, 2500).Settings)
}

func TestSmoothingPaperRecipe(t *testing.T) {
	j := settle(t, Options{Recipe: "smoothing-paper"}, 12, 0)
	require.Equal(t, modelfile.FirstToken, j.Model.Pooling)
	require.Equal(t, job.Learned, j.Smoothing.Kind)
	require.Zero(t, j.Mixing)
	require.Zero(t, j.Frozen)
	require.InDelta(t, 0.5, j.Threshold, 0)
}

func TestAutoMixesOnlyWithUnlabelledTextOrWhenAsked(t *testing.T) {
	require.Zero(t, settle(t, Options{Method: "auto", Mix: "auto"}, 12, 0).Mixing)
	require.NotZero(t, settle(t, Options{Method: "auto"}, 12, 100).Mixing)
	require.NotZero(t, settle(t, Options{Method: "auto", Mix: "rnd"}, 12, 0).Mixing)
}

func TestMoreLabelsGetMoreEpochs(t *testing.T) {
	epochs := func(rows, labels int) int {
		j := settle(t, Options{}, 12, 0)
		j.Train, j.Labels = make([]job.Example, rows), labels
		return *Options{}.withSchedule(j, 1).Epochs
	}
	require.Equal(t, 3, epochs(4000, 4))
	require.Equal(t, 8, epochs(4000, 24))
	require.Equal(t, 10, epochs(4000, 1000))
	require.Equal(t, 3, epochs(48000, 1000))
	require.Equal(t, epochs(400, 4), epochs(400, 24), "few rows gain nothing from more")
}

func TestOptionsOverrideARecipe(t *testing.T) {
	j := settle(t, Options{Recipe: "tmix-paper", Layers: new(4), Mix: "rnd", Sep: true, Dropout: new(0.0), Smoothing: "ppmi"}, 12, 1)
	require.Equal(t, job.Mixing{Share: 0.5, Alpha: 16, Depths: []int{2, 3, 4}, Apart: true}, j.Mixing)
	require.Zero(t, j.Dropout)
	require.Equal(t, job.PPMI, j.Smoothing.Kind)
	require.Len(t, j.Model.Layers, 4)
}
