package encoder

import (
	"errors"
	"strconv"

	"shiwake/shared/kernel"
	"shiwake/shared/modelfile"
)

// check compares every tensor with the configuration. The vector kernels check no bounds.
func check(w *modelfile.Encoder) error {
	modern := w.Family == modelfile.ModernBERT
	switch {
	case !modern && w.Family != modelfile.BERT:
		return errors.New("unknown encoder family " + strconv.Quote(string(w.Family)))
	case w.Pooling != "" && w.Pooling != modelfile.MeanPooling && w.Pooling != modelfile.FirstToken:
		return errors.New("unknown pooling " + strconv.Quote(string(w.Pooling)))
	case w.Width < 1 || w.Heads < 1 || w.Width%w.Heads != 0:
		return errors.New("the width does not divide into heads")
	case modern && w.Width/w.Heads%2 != 0:
		return errors.New("a head of odd width cannot be rotated")
	case w.Window < 1 || w.Window > kernel.MaxSpan:
		return errors.New("the window is not 1 to " + strconv.Itoa(kernel.MaxSpan) + " tokens")
	case !(w.NormEpsilon > 0):
		return errors.New("the normalisation's epsilon is not above 0")
	case len(w.Layers) == 0:
		return errors.New("the encoder has no layers")
	case modern && len(w.Attention) != len(w.Layers):
		return errors.New("the attention settings do not match the layers")
	case !matrixIs(w.Tokens, w.Tokens.Rows, w.Width):
		return errors.New("the token embeddings have the wrong shape")
	case !modern && len(w.Positions) != w.Window*w.Width:
		return errors.New("the position embeddings have the wrong shape")
	case !normIs(w.EmbeddingNorm, w.Width), modern && !normIs(w.FinalNorm, w.Width):
		return errors.New("the first or last normalisation has the wrong shape")
	}
	for i, l := range w.Layers {
		unnormalised := modern && i == 0 && len(l.AttentionNorm.Gain) == 0
		switch {
		case !denseIs(l.QKV, 3*w.Width, w.Width), !denseIs(l.AttentionOut, w.Width, w.Width),
			!denseIs(l.Up, upWidth(w.Config), w.Width), !denseIs(l.Down, w.Width, w.Intermediate):
			return layerError(i, "a matrix has the wrong shape")
		case !unnormalised && !normIs(l.AttentionNorm, w.Width), !normIs(l.FeedForwardNorm, w.Width):
			return layerError(i, "a normalisation has the wrong shape")
		case modern && (w.Attention[i].Reach < 0 || !(w.Attention[i].RopeTheta > 0)):
			return layerError(i, "the attention settings are impossible")
		}
	}
	return nil
}

// layerError avoids fmt, which would add a tenth to the browser's download.
func layerError(layer int, problem string) error {
	return errors.New("layer " + strconv.Itoa(layer) + ": " + problem)
}

func upWidth(c modelfile.Config) int {
	if c.Family == modelfile.ModernBERT {
		return 2 * c.Intermediate
	}
	return c.Intermediate
}

func matrixIs(m modelfile.Matrix, rows, cols int) bool {
	return rows > 0 && cols > 0 && m.Rows == rows && m.Cols == cols &&
		len(m.Scales) == rows && len(m.Values)/rows == cols && len(m.Values)%rows == 0
}

func denseIs(d modelfile.Dense, rows, cols int) bool {
	return matrixIs(d.Matrix, rows, cols) && (len(d.Bias) == 0 || len(d.Bias) == rows)
}

func normIs(n modelfile.Norm, width int) bool {
	return len(n.Gain) == width && (len(n.Bias) == 0 || len(n.Bias) == width)
}
