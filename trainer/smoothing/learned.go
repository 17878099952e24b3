package smoothing

import (
	"math/rand/v2"
	"slices"

	"shiwake/trainer/job"
	"shiwake/trainer/torch"
	"shiwake/trainer/weights"
)

// The paper gives no sizes. These keep a pass over the rows far cheaper than an epoch of the encoder.
const (
	sequenceLength = 24
	labelWidth     = 32
	filters        = 64
	filterSpan     = 3
	learnedBatch   = 64
	learnedRate    = 3e-3
)

// learnedSmoother is the paper's smoothing model. It reads a row's gold labels and those that occur
// with them, and is trained to predict the gold labels.
type learnedSmoother struct {
	scope      *torch.Scope
	train      []job.Example
	companions [][]int // (labels)
	random     *rand.Rand
	optimiser  torch.Adam

	embedding                torch.Tensor // (labels + 1, width); the last row pads
	qkv, convolution, output weights.Affine[torch.Tensor]
}

func newLearned(s *torch.Scope, j *job.Job, random *rand.Rand) *learnedSmoother {
	l := &learnedSmoother{scope: s, train: j.Train, random: random}
	pairs := countPairs(j)
	for label := range j.Labels {
		l.companions = append(l.companions, pairs.companions(label))
	}
	parameter := func(a weights.Array) torch.Tensor {
		t := s.Parameter(a.Values, a.Shape...)
		l.optimiser.Add(learnedRate, t)
		return t
	}
	affine := func(a weights.Affine[weights.Array]) weights.Affine[torch.Tensor] {
		return weights.Affine[torch.Tensor]{Weight: parameter(a.Weight), Bias: parameter(a.Bias)}
	}
	embedding := weights.Array{Shape: []int{j.Labels + 1, labelWidth}, Values: make([]float32, (j.Labels+1)*labelWidth)}
	for i := range embedding.Values {
		embedding.Values[i] = float32(random.NormFloat64())
	}
	output := weights.NewAffine(random, j.Labels, filters)
	output.Bias.Values = j.PriorLogits()
	l.embedding, l.output = parameter(embedding), affine(output)
	l.qkv = affine(weights.NewAffine(random, 3*labelWidth, labelWidth))
	l.convolution = affine(weights.NewAffine(random, filters, labelWidth, filterSpan))
	return l
}

// logits is label embedding → self-attention → CNN → linear.
func (l *learnedSmoother) logits(rows []*job.Example) torch.Tensor {
	padding := len(l.companions)
	ids := slices.Repeat([]int64{int64(padding)}, len(rows)*sequenceLength)
	bias := slices.Repeat([]float32{torch.Hidden}, len(ids))
	for row, example := range rows {
		for i, label := range l.sequence(example.Labels) {
			ids[row*sequenceLength+i], bias[row*sequenceLength+i] = int64(label), 0
		}
	}
	x := l.embedding.Rows(l.scope.Indices(ids)).Reshape(len(rows), sequenceLength, labelWidth)
	qkv := x.Linear(l.qkv.Weight, l.qkv.Bias).Split(3)
	x = x.Add(torch.Attention(qkv[0], qkv[1], qkv[2], l.scope.Floats(bias, len(rows), 1, sequenceLength), 0))
	features := x.Transpose(1, 2).Convolve(l.convolution.Weight, l.convolution.Bias).ReLU().Max()
	return features.Linear(l.output.Weight, l.output.Bias)
}

// sequence is the gold labels, then the companions of each in turn.
func (l *learnedSmoother) sequence(gold []int) []int {
	labels := slices.Clone(gold)
	for rank := 0; rank < sequenceLength && len(labels) < sequenceLength; rank++ {
		for _, label := range gold {
			if others := l.companions[label]; rank < len(others) && !slices.Contains(labels, others[rank]) {
				labels = append(labels, others[rank])
			}
		}
	}
	return labels[:min(len(labels), sequenceLength)]
}

func (l *learnedSmoother) scores(rows []*job.Example) (scores [][]float32) {
	l.scope.WithoutGradients(func() {
		scores = slices.Collect(slices.Chunk(l.logits(rows).Sigmoid().Values(), len(l.companions)))
	})
	return scores
}

// trainOnePass returns the sum of s over a row's negative labels, averaged over some rows.
func (l *learnedSmoother) trainOnePass() (negativeMass float64) {
	all := job.Pointers(l.train)
	l.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for rows := range slices.Chunk(all, learnedBatch) {
		l.scope.Nest(func() {
			y := l.scope.Floats(slices.Concat(hard(rows, len(l.companions))...), len(rows), len(l.companions))
			l.logits(rows).BinaryCrossEntropy(y).Backward()
		})
		l.optimiser.Step(1)
	}
	sample := all[:min(len(all), 4*learnedBatch)]
	for row, s := range l.scores(sample) {
		for label, score := range s {
			if !slices.Contains(sample[row].Labels, label) {
				negativeMass += float64(score)
			}
		}
	}
	return negativeMass / float64(len(sample))
}
