package train

import (
	"cmp"
	"math"

	"shiwake/shared/modelfile"
	"shiwake/trainer/job"
)

// The auto recipe. docs/training.md gives the dev scores behind it.
const (
	leastSteps           = 330
	minEpochs, maxEpochs = 3, 30
	// A label is learned from the steps that have an example of it, so more labels take more steps,
	// until the rows have nothing more to teach.
	stepsPerLabel, mostLabelSteps, mostLabelEpochs = 80, 2500, 10
	// rateTimesWidth gives an encoder of width 384 the rate that dev rows chose for it.
	rateTimesWidth = 2e-4 * 384
	// readyMadeShare of the steps and of the rate lets the ready-made model keep what it knows.
	readyMadeShare = 0.5
	// processorWork is the tokens that a run without a GPU learns from, times the layers that learn,
	// times their width squared: about ten minutes on two cores.
	processorWork = 7.2e6 * 384 * 384
)

// withRecipe fills in every option that is still open. deepest is the most layers that the file can have.
func (o Options) withRecipe(j *job.Job, deepest int) Options {
	switch o.Recipe {
	case "tmix-paper":
		return o.over(tmixPaper(j)).over(bothPapers(j))
	case "smoothing-paper":
		return o.over(smoothingPaper).over(bothPapers(j))
	}
	// Some defaults depend on others.
	o = o.withSchedule(j, 1)
	layers, affordable := *cmp.Or(o.Layers, new(usefulLayers(j))), o.affordableLayers(j)
	kept := min(layers, deepest)
	o = o.over(Options{Freeze: new(max(kept/3, kept-affordable))})
	// The tables in docs/methods.md show a gain from TMix only together with unlabelled text.
	if len(j.Unlabelled) > 0 {
		o = o.over(Options{Method: "tmix", Alpha: new(16.0), HingeWeight: new(0.0)})
	} else if o.Mix == "always" || o.Mix == "rnd" || o.Alpha != nil || o.MixLayers != nil {
		o = o.over(Options{Method: "tmix"})
	}
	return o.over(Options{
		Method: "plain", Smoothing: "none", Alpha: new(0.2),
		Layers:  new(max(kept, min(layers, *o.Freeze+affordable))),
		Dropout: new(0.0), Threshold: new(0.0), OutputBias: "prior", HeadUnits: new(min(max(j.Labels, 128), 384)),
		UnlabeledBatchSize: o.BatchSize,
	}).over(bothPapers(j))
}

// withSchedule fills in the steps and the rate, at some share of the usual ones.
func (o Options) withSchedule(j *job.Job, share float64) Options {
	o = o.over(Options{BatchSize: new(16)})
	stepsPerEpoch := (len(j.Train) + *o.BatchSize - 1) / *o.BatchSize
	steps := max(leastSteps, min(stepsPerLabel*j.Labels, mostLabelSteps, mostLabelEpochs*stepsPerEpoch))
	epochs := int(math.Round(share * float64(steps) / float64(stepsPerEpoch)))
	return o.over(Options{Epochs: new(min(max(epochs, minEpochs), maxEpochs)), LearningRate: new(share * rateTimesWidth / float64(j.Model.Width))})
}

// affordableLayers is how many layers can learn in a time that users will wait.
func (o Options) affordableLayers(j *job.Job) int {
	if o.Device == "cuda" {
		return len(j.Model.Layers)
	}
	tokens := 1
	for _, example := range j.Train {
		tokens += example.Tokens()
	}
	return max(int(math.Round(processorWork/float64(tokens**o.Epochs*j.Model.Width*j.Model.Width))), 1)
}

// usefulLayers leaves out the top quarter of a deep BERT, which serves its pretraining task: without
// it the model scores as well on dev rows, and is smaller and faster.
func usefulLayers(j *job.Job) int {
	if layers := len(j.Model.Layers); j.Model.Family == modelfile.BERT && layers >= 12 {
		return layers * 3 / 4
	}
	return len(j.Model.Layers)
}

// The papers' recipes never follow the defaults. docs/methods.md says which values are our choice.

func bothPapers(j *job.Job) Options {
	return Options{
		Epochs: new(20), HeadLearningRate: new(1e-3), Layers: new(len(j.Model.Layers)), Freeze: new(0),
		Dropout: new(0.1), Pooling: "mean", Threshold: new(0.5), HeadUnits: new(128), OutputBias: "zero",
		Mix: "always", Alpha: new(16.0),
		UnlabeledBatchSize: new(8), UnlabeledWeight: new(1.0), Temperature: new(0.5), Gamma: new(0.8), HingeWeight: new(0.1),
		SmoothingStrength: new(0.02),
	}
}

func tmixPaper(j *job.Job) Options {
	o := Options{Method: "tmix", Smoothing: "none", BatchSize: new(8), LearningRate: new(1e-5)}
	if len(j.Unlabelled) > 0 {
		o.BatchSize, o.LearningRate, o.HeadLearningRate = new(4), new(5e-6), new(5e-4)
	}
	return o
}

var smoothingPaper = Options{Method: "plain", Smoothing: "learned", Pooling: "cls", HeadUnits: new(384), BatchSize: new(16), LearningRate: new(3e-5)}
