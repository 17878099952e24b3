package train

import (
	"cmp"
	"errors"
	"fmt"

	"shiwake/trainer/job"
)

// Options are a user's choices. The tags make them the options of `trainer train`.
type Options struct {
	Encoder      string  `placeholder:"NAME|DIR" help:"Pretrained encoder: a Hugging Face name or a folder. By default it follows the language of the data."`
	Method       string  `enum:"auto,plain,tmix" default:"auto" help:"Training method: ${enum}."`
	Unit         string  `enum:"auto,sentence,document" default:"auto" help:"What gets one prediction: ${enum}."`
	Seed         uint64  `default:"1" placeholder:"N" help:"Seed for the dev split and for training."`
	Device       string  `enum:"auto,cpu,cuda" default:"auto" help:"Where to train: ${enum}."`
	Epochs       int     `group:"Tuning" placeholder:"N" help:"Passes over the data. By default, more for fewer rows."`
	BatchSize    int     `group:"Tuning" default:"16" help:"Most rows in one step."`
	LearningRate float64 `group:"Tuning" placeholder:"RATE" help:"The encoder's peak learning rate. By default, lower for wider encoders."`
	Freeze       *int    `group:"Tuning" placeholder:"N" help:"Keep the embeddings and the N lowest layers as they are; 0 trains everything. By default, half the layers."`
	Dropout      float64 `group:"Tuning" default:"0.1" help:"Dropout on the output of attention and feed-forward blocks."`
	Alpha        float64 `group:"Tuning" default:"0.75" help:"TMix draws its mixing ratio from Beta(alpha, alpha)."`
}

// Validate refuses values that no run could use.
func (o *Options) Validate() error {
	switch {
	case o.Epochs < 0 || o.Epochs > 1000:
		return errors.New("--epochs must lie between 1 and 1000")
	case o.BatchSize < 1 || o.BatchSize > 4096:
		return errors.New("--batch-size must lie between 1 and 4096")
	case !(o.LearningRate >= 0) || !(o.Alpha > 0):
		return errors.New("--learning-rate and --alpha must be positive")
	case !(o.Dropout >= 0 && o.Dropout < 1):
		return errors.New("--dropout must be at least 0 and below 1")
	}
	return nil
}

const (
	wantedSteps          = 330
	minEpochs, maxEpochs = 4, 30
	// rateTimesWidth gives an encoder of width 384 the rate that dev rows chose for it.
	rateTimesWidth = 2e-4 * 384
)

// settings fills in what the user left open.
func (o *Options) settings(j *job.Job) (job.Settings, error) {
	layers := len(j.Model.Layers)
	stepsPerEpoch := (len(j.Train) + o.BatchSize - 1) / o.BatchSize
	s := job.Settings{
		Method: job.Method(o.Method), Alpha: o.Alpha, BatchSize: o.BatchSize, Dropout: o.Dropout, Seed: o.Seed, Device: o.Device,
		Epochs:       cmp.Or(o.Epochs, min(max((wantedSteps+stepsPerEpoch/2)/stepsPerEpoch, minEpochs), maxEpochs)),
		LearningRate: cmp.Or(o.LearningRate, rateTimesWidth/float64(j.Model.Width)),
		Frozen:       layers / 2,
	}
	if o.Method == "auto" {
		s.Method = job.TMix
	}
	if o.Freeze != nil {
		s.Frozen = *o.Freeze
	}
	if s.Frozen < 0 || s.Frozen > layers {
		return s, fmt.Errorf("--freeze must lie between 0 and the encoder's %d layers", layers)
	}
	return s, nil
}
