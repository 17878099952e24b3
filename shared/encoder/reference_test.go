package encoder

import (
	"math"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

const vocabulary = 50

func randomWeights(c modelfile.Config) *modelfile.Encoder { return modeltest.Encoder(c, vocabulary, 1) }

// reference is the textbook forward pass in float64, with exact functions and no rounding of activations.
func reference(w *modelfile.Encoder, ids []int32) []float64 {
	modern := w.Family == modelfile.ModernBERT
	norm := func(x []float64, n modelfile.Norm) []float64 { return referenceNorm(x, n, float64(w.NormEpsilon)) }
	tokens, positions := w.Tokens.Floats(), w.Positions.Floats()
	x := make([][]float64, len(ids))
	for t, id := range ids {
		x[t] = make([]float64, w.Width)
		for i := range x[t] {
			x[t][i] = float64(tokens[int(id)*w.Width+i]) + orZero(positions, t*w.Width+i)
		}
		x[t] = norm(x[t], w.EmbeddingNorm)
	}
	for depth, l := range w.Layers {
		var beforeAttention, afterAttention, beforeFeedForward, afterFeedForward modelfile.Norm
		if modern {
			beforeAttention, beforeFeedForward = l.AttentionNorm, l.FeedForwardNorm
		} else {
			afterAttention, afterFeedForward = l.AttentionNorm, l.FeedForwardNorm
		}
		qkv := make([][]float64, len(x))
		for t := range x {
			qkv[t] = referenceDense(norm(x[t], beforeAttention), l.QKV)
			if modern {
				referenceRotate(qkv[t][:2*w.Width], w.Width/w.Heads, t, float64(w.Attention[depth].RopeTheta))
			}
		}
		for t := range x {
			mixed := referenceAttend(qkv, t, w.Heads, w.Attention[depth].Reach)
			x[t] = norm(add(x[t], referenceDense(mixed, l.AttentionOut)), afterAttention)
			up := referenceDense(norm(x[t], beforeFeedForward), l.Up)
			for i, v := range up[:w.Intermediate] {
				up[i] = v * (1 + math.Erf(v/math.Sqrt2)) / 2
				if modern {
					up[i] *= up[w.Intermediate+i]
				}
			}
			x[t] = norm(add(x[t], referenceDense(up[:w.Intermediate], l.Down)), afterFeedForward)
		}
	}
	if w.Pooling == modelfile.FirstToken {
		x = x[:1]
	}
	mean := make([]float64, w.Width)
	for t := range x {
		for i, v := range norm(x[t], w.FinalNorm) {
			mean[i] += v / float64(len(x))
		}
	}
	return mean
}

func referenceDense(x []float64, d modelfile.Dense) []float64 {
	y := make([]float64, d.Rows)
	for i := range y {
		y[i] = orZero(d.Bias, i)
		for j, v := range x {
			y[i] += v * float64(d.Values[i*d.Cols+j]) * float64(d.Scales[i])
		}
	}
	return y
}

func referenceNorm(x []float64, n modelfile.Norm, epsilon float64) []float64 {
	if len(n.Gain) == 0 {
		return x
	}
	var mean, square float64
	for _, v := range x {
		mean += v / float64(len(x))
		square += v * v / float64(len(x))
	}
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = (v-mean)/math.Sqrt(square-mean*mean+epsilon)*float64(n.Gain[i]) + orZero(n.Bias, i)
	}
	return y
}

func referenceRotate(x []float64, headWidth, position int, theta float64) {
	for head := range slices.Chunk(x, headWidth) {
		for i := range headWidth / 2 {
			angle := float64(position) / math.Pow(theta, float64(2*i)/float64(headWidth))
			turned := complex(head[i], head[i+headWidth/2]) * complex(math.Cos(angle), math.Sin(angle))
			head[i], head[i+headWidth/2] = real(turned), imag(turned)
		}
	}
}

func referenceAttend(qkv [][]float64, query, heads, reach int) []float64 {
	width := len(qkv[0]) / 3
	headWidth := width / heads
	out := make([]float64, width)
	for start := 0; start < width; start += headWidth {
		var total float64
		for key := range qkv {
			if reach > 0 && max(key-query, query-key) > reach {
				continue
			}
			var score float64
			for i := start; i < start+headWidth; i++ {
				score += qkv[query][i] * qkv[key][width+i]
			}
			weight := math.Exp(score / math.Sqrt(float64(headWidth)))
			total += weight
			for i := start; i < start+headWidth; i++ {
				out[i] += weight * qkv[key][2*width+i]
			}
		}
		for i := start; i < start+headWidth; i++ {
			out[i] /= total
		}
	}
	return out
}

func add(x, y []float64) []float64 {
	for i := range y {
		y[i] += x[i]
	}
	return y
}

func orZero(s []float32, i int) float64 {
	if len(s) == 0 {
		return 0
	}
	return float64(s[i])
}
