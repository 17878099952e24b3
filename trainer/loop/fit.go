// Package loop fine-tunes an encoder and keeps the epoch with the best dev F1.
package loop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"

	"shiwake/trainer/job"
	"shiwake/trainer/network"
	"shiwake/trainer/smoothing"
	"shiwake/trainer/torch"
	"shiwake/trainer/weights"
)

const (
	// maxRemembered bounds the kept output of frozen layers: 1.5 GiB, or two million tokens of width 384.
	maxRemembered = 3 << 28
	// saveInterval is the most work that a killed run loses. The end of an epoch is saved too, if
	// the work since the last save took workPerSave times as long as that did.
	saveInterval = 5 * time.Minute
	workPerSave  = 50
)

// Device resolves "auto", and refuses "cuda" where there is none.
func Device(asked string) (string, error) {
	if asked != "cpu" && torch.HasCUDA() {
		return "cuda", nil
	} else if asked == "cuda" {
		return "", errors.New("--device cuda needs an NVIDIA GPU with its driver, and a CUDA build of libtorch. Use --device cpu here")
	}
	return "cpu", nil
}

// Fit does a job, and reports its progress to log. Jobs with the same examples and frozen layers may
// share their starts.
func Fit(ctx context.Context, j *job.Job, starts network.Starts, log io.Writer) (best *job.Outcome, err error) {
	name, err := Device(j.Device)
	if err != nil {
		return nil, err
	}
	err = torch.Run(map[string]torch.Device{"cpu": torch.CPU, "cuda": torch.CUDA}[name], func(s *torch.Scope) error {
		r := newRun(s, j, log)
		r.net.Starts = starts
		if name == "cpu" && j.Frozen > 0 {
			r.net.QuantizeFrozen(j.Model)
		}
		r.resume()
		if len(r.DevF1) < r.Epochs {
			if err := r.train(ctx); err != nil {
				return err
			}
		}
		assign(r.optimiser.Parameters, r.Best)
		best = &job.Outcome{Model: r.net.Snapshot(), Epoch: r.BestEpoch, DevF1: r.DevF1}
		return nil
	})
	return best, err
}

// run is the state of one job.
type run struct {
	*job.Job
	progress
	net        *network.Network
	targets    *smoothing.Targets
	optimiser  torch.Adam
	log        io.Writer
	partTokens int // see objective.Backward
	trimmed    time.Time
}

func newRun(s *torch.Scope, j *job.Job, log io.Writer) *run {
	r := &run{Job: j, targets: smoothing.New(s, j, stream(j, smootherStream)), log: log, partTokens: firstPartTokens(j)}
	r.Thresholds = slices.Repeat([]float32{0.5}, j.Labels)
	model := *j.Model
	for _, depth := range j.Students {
		model.Exits = append(model.Exits, weights.Exit[weights.Array]{Depth: depth, Head: model.Head})
	}
	if !j.Bare {
		r.optimiser.MaxNorm = 1
	}
	r.net = network.New(s, &model, j.Frozen)
	encoder, head := r.net.Parameters()
	r.optimiser.Add(j.LearningRate, encoder...)
	r.optimiser.Add(j.HeadRate, head...)
	return r
}

// newBar shows the rate, since the bar is otherwise drawn only once for each percent of a run of hours.
func (r *run) newBar(title string, tokens int) *progressbar.ProgressBar {
	return progressbar.NewOptions(tokens, progressbar.OptionSetWriter(r.log), progressbar.OptionSetDescription(title),
		progressbar.OptionShowIts(), progressbar.OptionSetItsString("tokens"),
		progressbar.OptionSetWidth(20), progressbar.OptionThrottle(2*time.Second), progressbar.OptionClearOnFinish())
}

// rememberStarts runs the frozen layers once for as many rows as fit, of those that are read again.
func (r *run) rememberStarts(ctx context.Context) error {
	if r.Frozen == 0 {
		return nil
	}
	rows, tokens := slices.Concat(job.Pointers(r.Dev), job.Pointers(r.Train)), 0
	if r.Epochs*len(r.Train)*r.SelfTraining.BatchSize > len(r.Unlabelled)*r.BatchSize {
		rows = append(rows, job.Pointers(r.Unlabelled)...)
	}
	for i, row := range rows {
		if (tokens+row.Tokens())*r.Model.Width > maxRemembered {
			rows = rows[:i]
			break
		}
		tokens += row.Tokens()
	}
	bar := r.newBar("Frozen layers", tokens)
	for _, examples := range forScoring(rows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.net.Scope.InBFloat16(r.BFloat16, func() { r.net.Remember(examples) })
		r.trimNowAndThen()
		_ = bar.Add(tokensIn(examples))
	}
	return nil
}

func (r *run) train(ctx context.Context) error {
	if err := r.rememberStarts(ctx); err != nil {
		return err
	}
	steps, tokens := schedule(r.Job), 0
	for _, s := range steps[r.optimiser.Steps:] {
		tokens += s.tokens()
	}
	bar, saved := r.newBar("Training", max(tokens, 1)), time.Now()
	var saveTook time.Duration
	var epochStart int
	var smootherNote string
	for i, s := range steps {
		if i == 0 || s.epoch != steps[i-1].epoch {
			// A resumed run repeats this for the epochs behind it, which restores the smoother.
			if mass, learned := r.targets.Rebuild(); learned {
				smootherNote = fmt.Sprintf(", soft mass on negatives %.3f", mass)
			}
			epochStart = i
		}
		if i < r.optimiser.Steps {
			continue
		}
		if err := errors.Join(ctx.Err(), r.learn(s, i, len(steps))); err != nil {
			return err
		}
		_ = bar.Add(s.tokens())
		epochEnds := i+1 == len(steps) || steps[i+1].epoch != s.epoch
		if epochEnds {
			loss := r.Loss / float64(i+1-epochStart)
			f1 := r.endEpoch(s.epoch)
			_ = bar.Clear()
			fmt.Fprintf(r.log, "Epoch %d/%d: loss %.4f, dev F1 %.1f%s\n", s.epoch, r.Epochs, loss, 100*f1, smootherNote)
		}
		if worked := time.Since(saved); worked > saveInterval || i+1 == len(steps) || epochEnds && worked > workPerSave*saveTook {
			if err := r.save(); err != nil {
				return err
			}
			saved, saveTook = time.Now(), time.Since(saved)-worked
		}
	}
	return nil
}

// endEpoch returns the dev F1, and keeps the parameters if it is the best yet.
func (r *run) endEpoch(epoch int) float64 {
	var f1 float64
	r.net.Scope.InBFloat16(r.BFloat16, func() { r.Thresholds, f1 = r.OnDev(scores(r.net, r.Dev)).Tune() })
	r.Loss, r.DevF1 = 0, append(r.DevF1, f1)
	// A tie goes to the later epoch, whose margins are wider.
	if f1 == slices.Max(r.DevF1) {
		r.BestEpoch, r.Best = epoch, valuesOf(r.optimiser.Parameters)
	}
	return f1
}

// scores returns each example's probabilities, in the examples' order.
func scores(net *network.Network, examples []job.Example) [][]float32 {
	rows, of := job.Pointers(examples), map[*job.Example][]float32{}
	for _, batch := range forScoring(rows) {
		for i, own := range net.Scores(batch) {
			of[batch[i]] = own
		}
	}
	all := make([][]float32, len(rows))
	for i, row := range rows {
		all[i] = of[row]
	}
	return all
}
