package loop

import (
	"errors"
	"fmt"
	"math"
	"time"

	"shiwake/trainer/job"
	"shiwake/trainer/network"
	"shiwake/trainer/objective"
	"shiwake/trainer/torch"
)

const (
	// partStates bounds a part's hidden states on a processor, where larger parts are no faster:
	// 768 tokens in six layers of width 384.
	partStates = 768 * 6 * 384
	// trimInterval keeps the cost of fetching trimmed memory again small.
	trimInterval = 10 * time.Second
)

func firstPartTokens(j *job.Job) int {
	if j.Device == "cuda" {
		return math.MaxInt32
	}
	return max(partStates/(max(len(j.Model.Layers)-j.Frozen, 1)*j.Model.Width), 384)
}

// learn takes one step.
func (r *run) learn(s step, index, steps int) error {
	done := (float64(index) + 0.5) / float64(steps)
	r.net.Dropout.States = r.Dropout
	if r.Bare {
		r.net.Dropout.Attention = r.Dropout
	}
	rows := objective.Step{Labelled: s.labelled, Targets: r.targets.Of(s.labelled), Unlabelled: s.unlabelled, Thresholds: r.Thresholds, Ramp: done}
	if err := r.withinMemory(s.tokens(), func() {
		random := stream(r.Job, firstStepStream+index)
		torch.Seed(random.Uint64())
		r.Loss += objective.Backward(r.net, r.Settings, rows, r.partTokens, random)
	}); err != nil {
		return err
	}
	r.net.Dropout = network.Dropout{}
	r.trimNowAndThen()
	if sum := r.Loss + r.optimiser.Step(rateShare(r.Job, done)); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.New("the loss is no longer a number. Lower --learning-rate, and check that the encoder's files are whole")
	}
	return nil
}

func (r *run) trimNowAndThen() {
	if time.Since(r.trimmed) > trimInterval {
		torch.Trim()
		r.trimmed = time.Now()
	}
}

// withinMemory repeats a step's work in smaller parts for as long as memory runs out.
func (r *run) withinMemory(tokens int, work func()) error {
	for {
		err := r.net.Scope.Try(work)
		if !torch.OutOfMemory(err) {
			return err
		}
		if r.partTokens = min(r.partTokens, tokens) / 2; r.partTokens == 0 {
			return fmt.Errorf("one pair of rows does not fit in memory. Raise --freeze, or use --device cpu: %w", err)
		}
		r.optimiser.Forget()
		fmt.Fprintf(r.log, "Memory ran out, so steps are now taken in parts of %d tokens\n", r.partTokens)
	}
}
