package train

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"shiwake/shared/modelfile"
	"shiwake/trainer/job"
)

// paperMixLayers are the layers after which the paper mixes, out of 12.
var paperMixLayers = []int{7, 9, 12}

// apply completes a job that has its rows and encoder, and whose file can have at most deepest layers.
func (o Options) apply(j *job.Job, deepest int) error {
	if len(j.Unlabelled) == 0 && o.Sep {
		return errors.New("--sep keeps labelled and unlabelled rows apart, so it needs --unlabeled")
	}
	o = o.withRecipe(j, deepest)
	layers := *o.Layers
	if layers > len(j.Model.Layers) {
		return fmt.Errorf("--layers must not exceed the encoder's %d layers", len(j.Model.Layers))
	}
	if *o.Freeze > layers {
		return fmt.Errorf("--freeze must not exceed the encoder's %d layers", layers)
	}
	if *o.Freeze > deepest {
		return fmt.Errorf("--max-size leaves room for %d layers, so --freeze must not exceed that", deepest)
	}
	if slices.ContainsFunc(o.MixLayers, func(n int) bool { return n < *o.Freeze || n > layers }) {
		return fmt.Errorf("--mix-layers must lie between %d, the last frozen layer, and %d", *o.Freeze, layers)
	}
	if o.MixLayers == nil {
		for _, n := range paperMixLayers {
			o.MixLayers = append(o.MixLayers, max((n*layers+6)/12, *o.Freeze))
		}
	}

	j.Model = j.Model.Cut(layers)
	j.Model.Pooling = modelfile.Pooling(o.Pooling)
	j.Settings = job.Settings{
		Epochs: *o.Epochs, BatchSize: *o.BatchSize, LearningRate: *o.LearningRate, HeadRate: *o.HeadLearningRate,
		Dropout: *o.Dropout, Frozen: *o.Freeze, Threshold: float32(*o.Threshold), Seed: o.Seed, Device: o.Device,
		BFloat16:  o.Precision == "bfloat16" || o.Precision != "float32" && (o.Device == "cuda" || cpu.X86.HasAVX512BF16),
		Bare:      o.followsPaper(),
		Smoothing: job.Smoothing{Kind: job.SmoothingKind(o.Smoothing), Strength: *o.SmoothingStrength},
		SelfTraining: job.SelfTraining{
			BatchSize: *o.UnlabeledBatchSize, Weight: *o.UnlabeledWeight, Temperature: *o.Temperature, Gamma: *o.Gamma, HingeWeight: *o.HingeWeight,
		},
	}
	if o.Method == "tmix" {
		j.Mixing = job.Mixing{Share: map[string]float64{"always": 1, "rnd": 0.5}[o.Mix], Alpha: *o.Alpha, Depths: o.MixLayers, Apart: o.Sep}
	}
	for depth := j.Frozen; depth < layers && (!j.Bare || o.MaxSize > 0); depth++ {
		j.Students = append(j.Students, depth)
	}
	// A fixed threshold is the whole rule.
	j.NeverEmpty = j.NeverEmpty && j.Threshold == 0
	return nil
}

// describe words the job's settings, for the log and for the model file.
func describe(j *job.Job) [][2]string {
	method, smoothing, thresholds := "plain", string(j.Smoothing.Kind), "chosen on dev"
	if m := j.Mixing; m.Share > 0 {
		method = fmt.Sprintf("tmix on %.0f%% of steps, alpha %v, after layers %v", 100*m.Share, m.Alpha, strings.Trim(fmt.Sprint(m.Depths), "[]"))
		if m.Apart {
			method += ", sep"
		}
	}
	if s := j.SelfTraining; len(j.Unlabelled) > 0 {
		method += fmt.Sprintf("; %d unlabelled rows in batches of %d, weight %v, T %v, gamma %v, hinge weight %v",
			len(j.Unlabelled), s.BatchSize, s.Weight, s.Temperature, s.Gamma, s.HingeWeight)
	}
	if j.Smoothing.Kind != job.NoSmoothing {
		smoothing += fmt.Sprintf(", strength %v", j.Smoothing.Strength)
	}
	if j.Threshold > 0 {
		thresholds = fmt.Sprint(j.Threshold)
	}
	network := fmt.Sprintf("%d layers, %d frozen, dropout %v, %s pooling", len(j.Model.Layers), j.Frozen, j.Dropout, j.Model.Pooling)
	if j.Students != nil {
		network += fmt.Sprintf("; students of depth %d and more", j.Students[0])
	}
	if j.BFloat16 {
		network += "; bfloat16"
	}
	rates := "peak rates"
	if j.Bare {
		rates = "constant rates"
	}
	return [][2]string{
		{"Method", method},
		{"Smoothing", smoothing},
		{"Network", network},
		{"Schedule", fmt.Sprintf("%d epochs, batches of %d, %s %.3g and %.3g, seed %d", j.Epochs, j.BatchSize, rates, j.LearningRate, j.HeadRate, j.Seed)},
		{"Thresholds", thresholds},
	}
}
