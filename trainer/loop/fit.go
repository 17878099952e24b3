// Package loop fine-tunes an encoder and keeps the epoch with the best dev F1.
package loop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"

	"shiwake/trainer/job"
	"shiwake/trainer/metrics"
	"shiwake/trainer/network"
	"shiwake/trainer/objective"
	"shiwake/trainer/torch"
)

const (
	headRate    = 1e-3
	warmUpShare = 0.1
)

// Fit does a job, and reports its progress to log.
func Fit(ctx context.Context, j *job.Job, log io.Writer) (best *job.Outcome, err error) {
	device := torch.CPU
	switch {
	case j.Device != "cpu" && torch.HasCUDA():
		device = torch.CUDA
		fmt.Fprintln(log, "Device: cuda")
	case j.Device == "cuda":
		return nil, errors.New("--device cuda needs an NVIDIA GPU with its driver, and a CUDA build of libtorch (set LIBTORCH and run `make build`). Use --device cpu here")
	default:
		fmt.Fprintln(log, "Device: cpu")
	}
	err = torch.Run(device, j.Seed, func(s *torch.Scope) (err error) {
		best, err = newRun(s, j, log).fit(ctx)
		return err
	})
	return best, err
}

// run is the state of one job.
type run struct {
	*job.Job
	net       *network.Network
	loss      objective.Loss
	optimiser torch.Adam
	random    *rand.Rand
	log       io.Writer
}

func newRun(s *torch.Scope, j *job.Job, log io.Writer) *run {
	r := &run{Job: j, loss: objective.Plain, random: rand.New(rand.NewPCG(j.Seed, 0)), log: log}
	if j.Method == job.TMix {
		// A stream of its own gives both methods the same head and batches for a seed.
		r.loss = objective.TMix(j.Alpha, rand.New(rand.NewPCG(j.Seed, 1)))
	}
	r.net = network.New(s, withHead(j, r.random), j.Frozen)
	encoder, head := r.net.Parameters()
	for _, parameter := range encoder {
		r.optimiser.Add(parameter, j.LearningRate)
	}
	for _, parameter := range head {
		r.optimiser.Add(parameter, headRate)
	}
	return r
}

func (r *run) fit(ctx context.Context) (*job.Outcome, error) {
	epochs := make([][]batch, r.Epochs)
	for i := range epochs {
		epochs[i] = shuffledBatches(r.Train, r.BatchSize, r.random)
	}
	steps := len(slices.Concat(epochs...))
	bar := progressbar.NewOptions(r.Epochs*tokensIn(epochs[0]...), progressbar.OptionSetWriter(r.log),
		progressbar.OptionSetDescription("Training"), progressbar.OptionSetWidth(30), progressbar.OptionThrottle(2*time.Second),
		progressbar.OptionSetPredictTime(true), progressbar.OptionClearOnFinish())

	best, bestF1, step := &job.Outcome{}, -1.0, 0
	for i, batches := range epochs {
		var total float64
		for _, examples := range batches {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			loss, err := r.step(examples, rateShare(step, steps))
			if err != nil {
				return nil, err
			}
			total, step = total+loss, step+1
			_ = bar.Add(tokensIn(examples))
		}
		f1 := r.devF1()
		_ = bar.Clear()
		fmt.Fprintf(r.log, "Epoch %d/%d: loss %.4f, dev F1 %.1f\n", i+1, r.Epochs, total/float64(len(batches)), 100*f1)
		// A tie goes to the later epoch, whose margins are wider.
		if f1 >= bestF1 {
			bestF1, best = f1, &job.Outcome{Model: r.net.Snapshot(), Epoch: i + 1}
		}
	}
	return best, nil
}

// rateShare rises linearly to 1 over the warm-up, then falls linearly towards 0.
func rateShare(step, steps int) float64 {
	done := (float64(step) + 0.5) / float64(steps)
	return min(done/warmUpShare, (1-done)/(1-warmUpShare))
}

func (r *run) step(examples batch, rateShare float64) (loss float64, err error) {
	r.net.Scope.Nest(func() {
		r.net.Dropout = r.Dropout
		value := r.loss(r.net, objective.NewBatch(r.net.Scope, examples, r.Labels))
		r.net.Dropout = 0
		value.Backward()
		loss = float64(value.Values()[0])
	})
	if norm := r.optimiser.Step(rateShare); math.IsNaN(loss+norm) || math.IsInf(loss+norm, 0) {
		return 0, errors.New("the loss is no longer a number. Lower --learning-rate, and check that the encoder's files are whole")
	}
	return loss, nil
}

func (r *run) devF1() float64 {
	return metrics.Scored{Scores: Scores(r.net, r.Dev), Gold: r.DevLabels(), NeverEmpty: r.NeverEmpty}.BestF1()
}

// Scores returns each example's probabilities, in the examples' order.
func Scores(net *network.Network, examples []job.Example) [][]float32 {
	const batchSize = 16
	rows, index := make(batch, len(examples)), map[*job.Example]int{}
	for i := range examples {
		rows[i], index[&examples[i]] = &examples[i], i
	}
	scores := make([][]float32, len(examples))
	for _, examples := range cutByLength(rows, batchSize) {
		for i, row := range net.Scores(examples) {
			scores[index[examples[i]]] = row
		}
	}
	return scores
}
