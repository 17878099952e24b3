package refit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

// clusters have one of three labels, which shifts one element of the vector.
func clusters(n int, shift float32, seed uint64) []Example {
	r := rand.New(rand.NewPCG(seed, 0))
	examples := make([]Example, n)
	for i := range examples {
		e := Example{Labels: []int{r.IntN(3)}, Group: i / 4}
		for range 40 {
			e.Vector = append(e.Vector, 5+float32(r.NormFloat64()))
		}
		e.Vector[e.Labels[0]] += shift
		examples[i] = e
	}
	return examples
}

func accuracy(examples []Example, scores [][]float32) (right float64) {
	for i, e := range examples {
		if slices.Max(scores[i]) == scores[i][e.Labels[0]] {
			right++
		}
	}
	return right / float64(len(examples))
}

var allNew = []int{New, New, New}

func TestRidgeEqualsAugmentedLeastSquares(t *testing.T) {
	const rows, width = 30, 40
	examples := clusters(rows, 3, 1)
	x, y, variance := mat.NewDense(rows+width, width+1, nil), mat.NewDense(rows+width, 3, nil), 0.0
	for i, e := range examples {
		for j, value := range append(e.Vector, 1) {
			x.Set(i, j, float64(value))
		}
		y.Set(i, e.Labels[0], 1)
		for _, other := range examples {
			for j, value := range e.Vector {
				variance += float64(value-other.Vector[j]) * float64(value-other.Vector[j]) / (2 * rows * rows)
			}
		}
	}
	for j := range width {
		x.Set(rows+j, j, math.Sqrt(ridgePenalty*variance))
	}
	var want mat.Dense
	require.NoError(t, want.Solve(x, y))
	for label := range 3 {
		want.Set(width, label, want.At(width, label)-mat.Sum(y.ColView(label))/rows)
	}
	m := newMoments(width, 3)
	m.add(examples)
	assert.True(t, mat.EqualApprox(&want, m.solve(), 1e-4))
}

func TestFitCarriesOverToNewRows(t *testing.T) {
	train, test := clusters(200, 4, 1), clusters(200, 4, 2)
	f, heldOut := Fit(train, allNew)
	assert.Greater(t, accuracy(train, heldOut), 0.95)
	assert.Greater(t, accuracy(test, f.Scores(test)), 0.95)
}

func TestHeldOutScoresLearnNothingFromTheirOwnGroup(t *testing.T) {
	const seeds = 20
	var whole, scattered float64
	for seed := range uint64(seeds) {
		var examples []Example
		for group, e := range clusters(40, 0, seed) {
			e.Group = group
			examples = append(examples, e, e, e, e)
		}
		_, heldOut := Fit(examples, allNew)
		whole += accuracy(examples, heldOut) / seeds
		for i := range examples {
			examples[i].Group = i
		}
		_, heldOut = Fit(examples, allNew)
		scattered += accuracy(examples, heldOut) / seeds
	}
	assert.Less(t, whole, 0.6, "the commonest label is right on about 0.4; the blends, fitted on all 40 groups, add 0.1")
	assert.Greater(t, scattered, 0.9, "copies on both sides do leak")
}

func TestOldScoresCarryWhatTheVectorsLack(t *testing.T) {
	examples := clusters(60, 0, 1)
	for i, e := range examples {
		clear(e.Vector)
		examples[i].Scores = []float32{0, 0, 0}
		examples[i].Scores[2-e.Labels[0]] = 1
	}
	f, _ := Fit(examples, []int{2, 1, 0})
	assert.InDelta(t, 1, accuracy(examples, f.Scores(examples)), 0)
}

func TestThinningKeepsARareLabelCalibrated(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	cases, yes := make([]blendCase, 50_000), 0
	for i := range cases {
		x := features{oldLogit: 2*r.NormFloat64() - 7, ridgeOutput: r.NormFloat64(), constant: 1}
		if cases[i] = (blendCase{x, r.Float32() < (blend{0.8, 0.5, -1.5}).score(x), 1}); cases[i].present {
			yes++
		}
	}
	prior := blend{oldLogit: 1}
	thinned := sample(cases, 1, prior, yes)
	assert.Less(t, len(thinned), len(cases)/10)
	want, got := newton(prior, cases), newton(prior, thinned)
	assert.InDeltaSlice(t, want[:], got[:], 0.1)
}

func TestHeadGivesTheFittedScores(t *testing.T) {
	texts := []string{" "}
	for i := range 60 {
		texts = append(texts, strings.Repeat("ポンプが停止した。", i%7)+fmt.Sprint(i*37))
	}
	// More labels than the width pass through the hidden layer in another way.
	for _, from := range [][]int{{1, New, 0}, allNew, slices.Repeat([]int{New, 1}, 40)} {
		m := modeltest.Model(modelfile.BERT, "a", "b")
		m.Lexicon = modeltest.Lexicon(2, texts...)
		old, err := classifier.Load(modeltest.Bytes(m))
		require.NoError(t, err)
		vectors, scores, err := old.Vectors(texts)
		require.NoError(t, err)
		require.Equal(t, make([]float32, m.Encoder.Width), vectors[0])
		var examples []Example
		for i := 1; i < len(texts); i++ {
			examples = append(examples, Example{vectors[i], scores[i], []int{i % 7 % len(from)}, i})
		}
		f, _ := Fit(examples, from)

		f.Install(m)
		m.Labels, m.Thresholds = nil, slices.Repeat([]float32{0.5}, len(from))
		for label := range from {
			m.Labels = append(m.Labels, fmt.Sprint("label", label))
		}
		refitted, err := classifier.Load(modeltest.Bytes(m))
		require.NoError(t, err)
		got, err := refitted.Scores(texts[1:])
		require.NoError(t, err)
		assert.InDeltaSlice(t, slices.Concat(f.Scores(examples)...), slices.Concat(got...), 1e-3)
	}
}

func TestGroupsAreDealtWhole(t *testing.T) {
	groups, count := Groups([]string{"a", "", "a", "", "", "b"}, []string{"x", "Ａ", "y", "A", "x", "x"})
	assert.Equal(t, []int{0, 1, 0, 1, 2, 3}, groups)
	assert.Equal(t, 4, count)
	assert.ElementsMatch(t, [][]int{{0, 2}, {1, 3}, {4}, {5}}, Deal(groups, Folds))
}
