package modelfile

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Bounds on a model's shape, set well above any encoder that suits a browser.
// Within them no tensor's size overflows, nor does any integer dot product.
const (
	maxLayers       = 128
	maxWidth        = 1 << 13
	maxIntermediate = 1 << 15
	maxRows         = 1 << 22 // tokens or labels
	maxWeights      = 1 << 28 // in the lexicon
	minWindow       = 4
	maxWindow       = 1 << 13
)

// checkSettings checks all of a model but its tensors.
func (m *Model) checkSettings(s sizes) error {
	c := &m.Encoder.Config
	for _, n := range []struct {
		name             string
		value, low, high int
	}{
		{"the width", c.Width, 1, maxWidth},
		{"the number of heads", c.Heads, 1, maxWidth},
		{"the intermediate width", c.Intermediate, 1, maxIntermediate},
		{"the window", c.Window, minWindow, maxWindow},
		{"the number of layers", s.layers, 0, maxLayers},
		{"the number of attention settings", len(c.Attention), s.layers, s.layers},
		{"the vocabulary's size", s.vocabulary, 1, maxRows},
		{"the number of labels", len(m.Labels), 1, maxRows},
		{"the head's width", s.headUnits, 1, maxIntermediate},
		{"the number of n-grams", s.grams, 0, maxWeights},
		{"the number of n-gram weights", s.gramWeights, 0, maxWeights},
		{"the tokenizer's size", s.tokenizerBytes, 1, math.MaxInt32},
	} {
		if n.value < n.low || n.value > n.high {
			return errors.New(n.name + " is " + strconv.Itoa(n.value) +
				", outside " + strconv.Itoa(n.low) + "…" + strconv.Itoa(n.high))
		}
	}
	if m.Unit != Sentence && m.Unit != Document {
		return errors.New("the unit is neither sentence nor document")
	}
	if !slices.Contains(TableBits, s.tokenBits) || c.Family == BERT && !slices.Contains(TableBits, s.positionBits) {
		return errors.New("the embeddings have an unknown number of bits")
	}
	if err := c.check(); err != nil {
		return err
	}
	return checkLabels(m.Labels)
}

func (c *Config) check() error {
	switch {
	case c.Family != BERT && c.Family != ModernBERT:
		return errors.New("the encoder family is unknown")
	case c.Pooling != MeanPooling && c.Pooling != FirstToken:
		return errors.New("the pooling is neither mean nor cls")
	case c.Width%c.Heads != 0:
		return errors.New("the heads do not divide the width")
	case c.Family == ModernBERT && c.Width/c.Heads%2 != 0:
		return errors.New("rotary embedding needs heads of even width")
	case !positive(c.NormEpsilon):
		return errors.New("the normalisation's epsilon is not a positive number")
	}
	for i, a := range c.Attention {
		valid := a == Attention{}
		if c.Family == ModernBERT {
			valid = 0 <= a.Reach && a.Reach <= maxWindow && positive(a.RopeTheta)
		}
		if !valid {
			return errors.New("layer " + strconv.Itoa(i) + " has impossible attention settings")
		}
	}
	return nil
}

func positive(x float32) bool { return 0 < x && x <= math.MaxFloat32 }

// checkTensors checks the rest.
func (m *Model) checkTensors(tensors layout) error {
	if err := tensors.check(); err != nil {
		return err
	}
	if !m.Lexicon.Valid(len(m.Labels)) {
		return errors.New("the lexicon is at odds with itself")
	}
	if !m.Places.Valid() {
		return errors.New("the table of places is impossible")
	}
	return nil
}

func checkLabels(labels []string) error {
	seen := make(map[string]bool, len(labels))
	for i, label := range labels {
		if label == "" || !utf8.ValidString(label) || seen[label] {
			return errors.New("label " + strconv.Itoa(i+1) + " is empty, repeated or not UTF-8")
		}
		seen[label] = true
	}
	return nil
}
