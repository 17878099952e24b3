// Package modelfile reads and writes a trained classifier as one safetensors file.
package modelfile

import (
	"shiwake/shared/lexicon"
	"shiwake/shared/place"
)

// Model is everything needed to classify. It holds no training text.
type Model struct {
	Labels     []string
	Thresholds []float32 // (labels): a label is chosen when its score reaches this
	// NeverEmpty is set when every training row had a label; an answer then has at least one.
	NeverEmpty    bool
	Unit          Unit
	Normalisation string // the rule that normalise.Text applies before tokenizing
	Tokenizer     []byte // a token.Spec in its binary form
	Encoder       Encoder
	Head          Head
	Lexicon       lexicon.Table // empty unless the text's very words add to the head's logits
	Places        place.Table   // empty unless a sentence's place in its report counts
	Origin        Origin
}

// Unit is the stretch of text that gets one prediction.
type Unit string

// A sentence model splits its input; a document model reads it whole.
const (
	Sentence Unit = "sentence"
	Document Unit = "document"
)

// Origin records where a model came from.
type Origin struct {
	Encoder  string            // the pretrained encoder's name
	Licence  string            // the pretrained encoder's licence
	Training map[string]string // the settings that it was trained with
}

// Family names an encoder architecture.
type Family string

const (
	// BERT normalises after each residual sum and adds learned positions. XLM-R is the same network.
	BERT Family = "bert"
	// ModernBERT normalises before each block, rotates queries and keys, and gates its feed-forward.
	ModernBERT Family = "modernbert"
)

// Pooling is how a window's last hidden states become one vector.
type Pooling string

const (
	// MeanPooling takes the mean over all tokens. A long unit's windows count by their length.
	MeanPooling Pooling = "mean"
	// FirstToken takes the state of [CLS]. A long unit's windows count alike.
	FirstToken Pooling = "cls"
)

// Config is an encoder's shape. The activation is the exact (erf) GELU in both families.
type Config struct {
	Family       Family
	Width        int
	Heads        int
	Intermediate int
	Window       int // the most tokens read at once, special tokens included
	NormEpsilon  float32
	Pooling      Pooling     // empty means MeanPooling
	Attention    []Attention // one per layer
}

// Attention describes how one layer's tokens see each other. It is zero for BERT.
type Attention struct {
	Reach     int     // a token sees those at most this far away; 0 means all
	RopeTheta float32 // base of the rotary embedding, which pairs element i with i + headWidth/2
}

// Encoder is a quantized transformer.
type Encoder struct {
	Config
	Tokens        Table // (vocabulary, width)
	Positions     Table // (window, width) with the token-type row added in; BERT only
	EmbeddingNorm Norm
	Layers        []Layer // may be empty
	FinalNorm     Norm    // ModernBERT only
}

// Layer is one transformer block.
type Layer struct {
	QKV             Dense // (3·width, width): queries, then keys, then values
	AttentionOut    Dense // (width, width)
	AttentionNorm   Norm  // empty in ModernBERT's first layer
	Up              Dense // (intermediate, width); ModernBERT stacks the GELU's input over its gate: (2·intermediate, width)
	Down            Dense // (width, intermediate)
	FeedForwardNorm Norm
}

// WeightLimit is the largest magnitude in a Matrix. Relaxed SIMD defines its dot product only where
// one operand has seven bits. Weights give up the bit because activations have the worse outliers.
const WeightLimit = 63

// Matrix holds row-major integers with one scale per row.
type Matrix struct {
	Rows, Cols int
	Values     []int8    // (rows, cols)
	Scales     []float32 // (rows)
}

// Dense is a linear layer whose values lie within ±WeightLimit.
type Dense struct {
	Matrix           // (outputs, inputs)
	Bias   []float32 // (outputs), or empty
}

// Norm is a layer normalisation.
type Norm struct {
	Gain []float32 // (width)
	Bias []float32 // (width), or empty
}

// Head turns a pooled vector x into logits: Output · tanh(Hidden · x).
type Head struct {
	Hidden Linear // (units, width)
	Output Linear // (labels, units)
}

// Linear is a layer that stays in floating point.
type Linear struct {
	Weight []float32 // (outputs, inputs)
	Bias   []float32 // (outputs)
}
