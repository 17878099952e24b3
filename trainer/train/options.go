package train

import (
	"reflect"

	"github.com/dustin/go-humanize"
)

// Options are a user's choices. The tags make them the options of `trainer train`. One that is nil or
// "auto" is left to the recipe.
type Options struct {
	Encoder   string   `placeholder:"NAME|DIR" help:"Pretrained encoder: a Hugging Face name or a folder. By default, the ready-made model if it suits the rows, or else one for their language."`
	Method    string   `enum:"auto,plain,tmix" default:"auto" help:"Training method: ${enum}."`
	Smoothing string   `enum:"auto,none,uniform,ppmi,learned" default:"auto" help:"Label smoothing: ${enum}."`
	Recipe    string   `enum:"auto,tmix-paper,smoothing-paper" default:"auto" help:"Settings that the other options override: ${enum}."`
	MaxSize   ByteSize `placeholder:"SIZE" help:"The largest model file to write, such as 8MB. By default, the smallest that does as well as the whole model on the dev rows."`
	Unit      string   `enum:"auto,sentence,document" default:"auto" help:"What gets one prediction: ${enum}."`
	Seed      uint64   `default:"1" help:"Seed for the dev split and for training."`
	Device    string   `enum:"auto,cpu,cuda" default:"auto" help:"Where to train: ${enum}."`

	Epochs           *int     `group:"Tuning" placeholder:"N" range:"1 1000" help:"Passes over the labelled rows."`
	BatchSize        *int     `group:"Tuning" placeholder:"N" range:"1 4096" help:"Most labelled rows in one step."`
	LearningRate     *float64 `group:"Tuning" placeholder:"RATE" range:"0 1e30" help:"The encoder's peak learning rate."`
	HeadLearningRate *float64 `group:"Tuning" placeholder:"RATE" range:"0 1" help:"The head's peak learning rate."`
	Layers           *int     `group:"Tuning" placeholder:"N" range:"0 1000" help:"Keep only the N lowest layers of the encoder."`
	Freeze           *int     `group:"Tuning" placeholder:"N" range:"0 1000" help:"Leave the embeddings and the N lowest layers as they are; 0 trains everything."`
	Dropout          *float64 `group:"Tuning" placeholder:"P" range:"0 0.9" help:"Dropout in the layers that learn."`
	Pooling          string   `group:"Tuning" enum:"auto,mean,cls" default:"auto" help:"How tokens become one vector: ${enum}."`
	HeadUnits        *int     `group:"Tuning" placeholder:"N" range:"1 4096" help:"Width of the head's hidden layer."`
	OutputBias       string   `group:"Tuning" enum:"auto,zero,prior" default:"auto" help:"Where the outputs' biases start: ${enum} (each label's log odds)."`
	Precision        string   `group:"Tuning" enum:"auto,float32,bfloat16" default:"auto" help:"Of matrix products: ${enum}. auto takes bfloat16 where the device has it."`
	Threshold        *float64 `group:"Tuning" placeholder:"P" range:"0 0.999" help:"One threshold for every label; 0 chooses them on the dev rows."`

	Mix       string   `group:"TMix" enum:"auto,always,rnd" default:"auto" help:"Which steps mix: ${enum} (a coin toss for each)."`
	Sep       bool     `group:"TMix" help:"Mix labelled rows only with labelled ones, and unlabelled with unlabelled."`
	Alpha     *float64 `group:"TMix" placeholder:"α" range:"0.01 1000" help:"The mixing ratio is drawn from Beta(α, α)."`
	MixLayers []int    `group:"TMix" placeholder:"N" help:"Layers after which to mix; 0 is the embeddings. By default 7, 9 and 12, scaled to the depth."`

	UnlabeledBatchSize *int     `group:"Unlabelled text" placeholder:"N" range:"1 4096" help:"Most unlabelled rows in one step."`
	UnlabeledWeight    *float64 `group:"Unlabelled text" placeholder:"W" range:"0 1000" help:"Weight of the KL loss at the end of the run; it rises from 0."`
	Temperature        *float64 `group:"Unlabelled text" placeholder:"T" range:"0.01 100" help:"Guessed targets are sharpened by 1/T."`
	Gamma              *float64 `group:"Unlabelled text" placeholder:"γ" range:"0 1" help:"The confidence hinge acts where p² + (1−p)² is below γ."`
	HingeWeight        *float64 `group:"Unlabelled text" placeholder:"W" range:"0 1000" help:"Weight of the confidence hinge."`

	SmoothingStrength *float64 `group:"Smoothing" placeholder:"α" range:"0 0.5" help:"How far a target can move from 0 or 1."`
}

// ByteSize is a number of bytes, written like 8MB.
type ByteSize uint64

// UnmarshalText reads an option's value.
func (b *ByteSize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	*b = ByteSize(min(max(bytes, 1), 1<<40)) // 0 stands for no option
	return err
}

func (o Options) followsPaper() bool {
	return o.Recipe == "tmix-paper" || o.Recipe == "smoothing-paper"
}

// over fills in what o leaves open.
func (o Options) over(recipe Options) Options {
	filled := reflect.ValueOf(&o).Elem()
	for i := range filled.NumField() {
		if field := filled.Field(i); field.IsZero() || field.Equal(reflect.ValueOf("auto")) {
			field.Set(reflect.ValueOf(recipe).Field(i))
		}
	}
	return o
}
