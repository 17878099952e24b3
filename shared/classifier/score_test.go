package classifier_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/encoder"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/normalise"
	"shiwake/shared/token"
)

func randomKana(r *rand.Rand, length int) string {
	var text strings.Builder
	for range length {
		text.WriteRune('あ' + rune(r.IntN(80)))
	}
	return text.String()
}

// scoresByFormula encodes one window at a time, and does the rest in float64.
func scoresByFormula(t *testing.T, m *modelfile.Model, text string) []float64 {
	tokenizer, err := token.Load(m.Tokenizer)
	require.NoError(t, err)
	e := encoder.New(&m.Encoder)

	sum, pooled, total := make([]float64, m.Encoder.Width), make([]float32, m.Encoder.Width), 0.0
	for _, window := range tokenizer.Windows(normalise.Text(text), m.Encoder.Window) {
		e.Pool([][]int32{window}, pooled)
		weight := float64(len(window))
		if m.Encoder.Pooling == modelfile.FirstToken {
			weight = 1
		}
		for i, x := range pooled {
			sum[i] += float64(x) * weight
		}
		total += weight
	}
	for i := range sum {
		sum[i] /= total
	}
	apply := func(layer modelfile.Linear, in []float64, activate func(float64) float64) (out []float64) {
		for row, bias := range layer.Bias {
			y := float64(bias)
			for i, x := range in {
				y += x * float64(layer.Weight[row*len(in)+i])
			}
			out = append(out, activate(y))
		}
		return out
	}
	return apply(m.Head.Output, apply(m.Head.Hidden, sum, math.Tanh), func(x float64) float64 { return 1 / (1 + math.Exp(-x)) })
}

func TestScoresFollowTheFormula(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	// One window, two of unequal length, and more than a batch holds.
	texts := []string{"ﾎﾟﾝﾌﾟＡが停止", randomKana(r, 31), randomKana(r, 16_000)}
	for family, pooling := range map[modelfile.Family]modelfile.Pooling{
		modelfile.BERT: modelfile.FirstToken, modelfile.ModernBERT: modelfile.MeanPooling,
	} {
		build := func() *modelfile.Model {
			m := modeltest.Model(family)
			m.Encoder.Pooling = pooling
			m.Encoder.Width = 36 // not a multiple of the head's step
			m.Encoder, m.Head = *modeltest.Encoder(m.Encoder.Config, m.Encoder.Tokens.Rows, 1), modeltest.Head(36, 21, 4, 1)
			return m
		}
		got, err := mustLoad(t, build()).Scores(texts)
		require.NoError(t, err)
		for i, text := range texts {
			assert.InDeltaSlice(t, scoresByFormula(t, build(), text), got[i], 1e-5, "%s, text %d", family, i)
		}
	}
}

func TestScoresDependOnNoOtherTextOrCall(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	texts := make([]string, 600) // more than a batch, and some blank
	for i := range texts {
		texts[i] = randomKana(r, r.IntN(3)*r.IntN(30))
	}
	for _, family := range modeltest.Families {
		c := mustLoad(t, modeltest.Model(family))
		together, err := c.Scores(texts)
		require.NoError(t, err)
		var callers sync.WaitGroup
		for caller := range 4 {
			callers.Go(func() {
				for i := caller; i < len(texts); i += 4 {
					alone, err := c.Scores(texts[i : i+1])
					if assert.NoError(t, err) {
						assert.Equal(t, together[i], alone[0])
					}
				}
			})
		}
		callers.Wait()
	}
}
