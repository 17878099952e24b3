package loop

import (
	"math/rand/v2"

	"shiwake/trainer/job"
)

const warmUpShare = 0.1

// Each use of randomness has a stream of its own. For one seed, all methods then share their head
// and batches, and a run can resume at any step.
const (
	_ = iota // the head's, which the planner draws
	labelledStream
	unlabelledStream
	smootherStream
	firstStepStream
)

func stream(j *job.Job, number int) *rand.Rand { return rand.New(rand.NewPCG(j.Seed, uint64(number))) }

// step is the rows of one update.
type step struct {
	labelled, unlabelled batch
	epoch                int // from 1
}

func (s step) tokens() int { return tokensIn(s.labelled) + tokensIn(s.unlabelled) }

// schedule lists every step of the run. An epoch is one pass over the labelled rows.
func schedule(j *job.Job) (steps []step) {
	labelled, unlabelled := stream(j, labelledStream), stream(j, unlabelledStream)
	var waiting []batch
	for epoch := 1; epoch <= j.Epochs; epoch++ {
		for _, rows := range deal(j.Train, j.BatchSize, !j.Bare, labelled) {
			next := step{labelled: rows, epoch: epoch}
			if len(j.Unlabelled) > 0 {
				if len(waiting) == 0 {
					waiting = deal(j.Unlabelled, j.SelfTraining.BatchSize, !j.Bare, unlabelled)
				}
				next.unlabelled, waiting = waiting[0], waiting[1:]
			}
			steps = append(steps, next)
		}
	}
	return steps
}

// rateShare rises linearly to 1 over the warm-up, then falls linearly towards 0.
func rateShare(j *job.Job, done float64) float64 {
	if j.Bare {
		return 1
	}
	return min(done/warmUpShare, (1-done)/(1-warmUpShare))
}
