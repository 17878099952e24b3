package encoder

import (
	"errors"
	"fmt"

	"shiwake/shared/kernel"
	"shiwake/shared/modelfile"
)

// check compares every tensor with the configuration. The vector kernels check no bounds.
func check(w *modelfile.Encoder) error {
	modern := w.Family == modelfile.ModernBERT
	switch {
	case !modern && w.Family != modelfile.BERT:
		return fmt.Errorf("unknown family %q", w.Family)
	case w.Width < 1 || w.Heads < 1 || w.Width%w.Heads != 0:
		return fmt.Errorf("a width of %d does not divide into %d heads", w.Width, w.Heads)
	case modern && w.Width/w.Heads%2 != 0:
		return fmt.Errorf("a head of odd width %d cannot be rotated", w.Width/w.Heads)
	case w.Window < 1 || w.Window > kernel.MaxSpan:
		return fmt.Errorf("a window of %d tokens, not 1 to %d", w.Window, kernel.MaxSpan)
	case !(w.NormEpsilon > 0):
		return fmt.Errorf("a normalisation epsilon of %g, not above 0", w.NormEpsilon)
	case len(w.Layers) == 0:
		return errors.New("no layers")
	case modern && len(w.Attention) != len(w.Layers):
		return fmt.Errorf("attention settings for %d of %d layers", len(w.Attention), len(w.Layers))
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
			return fmt.Errorf("layer %d has a matrix of the wrong shape", i)
		case !unnormalised && !normIs(l.AttentionNorm, w.Width), !normIs(l.FeedForwardNorm, w.Width):
			return fmt.Errorf("layer %d has a normalisation of the wrong shape", i)
		case modern && (w.Attention[i].Reach < 0 || !(w.Attention[i].RopeTheta > 0)):
			return fmt.Errorf("layer %d has impossible attention settings %+v", i, w.Attention[i])
		}
	}
	return nil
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
