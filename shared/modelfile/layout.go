package modelfile

import (
	"errors"
	"strconv"

	"shiwake/shared/lexicon"
	"shiwake/shared/place"
)

// sizes holds the dimensions that a Model gives only through its tensors.
type sizes struct {
	layers, vocabulary, headUnits, tokenizerBytes, tokenBits, positionBits, grams, gramWeights int
}

func (m *Model) sizes() sizes {
	e := &m.Encoder
	return sizes{
		len(e.Layers), e.Tokens.Rows, len(m.Head.Hidden.Bias), len(m.Tokenizer),
		e.Tokens.Bits, e.Positions.Bits, len(m.Lexicon.Keys), len(m.Lexicon.Weights),
	}
}

// tensor ties a name and a shape in the file to a field of a Model.
type tensor struct {
	name     string
	shape    []int
	optional bool
	values   values
}

// layout lists the tensors of a model. Read and Write both follow it.
type layout []tensor

func (m *Model) layout(s sizes) layout {
	var l layout
	e := &m.Encoder
	up := e.Intermediate
	l.table("tokens", &e.Tokens, s.vocabulary, e.Width, s.tokenBits)
	l.norm("embedding_norm", &e.EmbeddingNorm, e.Width, false)
	if e.Family == BERT {
		l.table("positions", &e.Positions, e.Window, e.Width, s.positionBits)
	} else {
		l.norm("final_norm", &e.FinalNorm, e.Width, false)
		up *= 2
	}
	for i := range e.Layers {
		layer, name := &e.Layers[i], layerName(i)
		l.dense(name+"qkv", &layer.QKV, 3*e.Width, e.Width)
		l.dense(name+"attention_out", &layer.AttentionOut, e.Width, e.Width)
		l.norm(name+"attention_norm", &layer.AttentionNorm, e.Width, e.Family == ModernBERT && i == 0)
		l.dense(name+"up", &layer.Up, up, e.Width)
		l.dense(name+"down", &layer.Down, e.Width, e.Intermediate)
		l.norm(name+"feed_forward_norm", &layer.FeedForwardNorm, e.Width, false)
	}
	l.linear("head.hidden", &m.Head.Hidden, s.headUnits, e.Width)
	l.linear("head.output", &m.Head.Output, len(m.Labels), s.headUnits)
	l.lexicon(&m.Lexicon, s, len(m.Labels))
	l.floats("thresholds", &m.Thresholds, false, len(m.Labels))
	l.floats("places.priors", &m.Places.Priors, true, len(m.Labels))
	l.floats("places.shares", &m.Places.Shares, true, place.Places, len(m.Labels))
	l.floats("places.lifts", &m.Places.Lifts, true, len(m.Labels), len(m.Labels))
	return append(l, tensor{name: "tokenizer", shape: []int{s.tokenizerBytes}, values: integerValues[byte]{&m.Tokenizer, "U8"}})
}

func layerName(i int) string { return "layers." + strconv.Itoa(i) + "." }

func (l *layout) floats(name string, field *[]float32, optional bool, shape ...int) {
	*l = append(*l, tensor{name, shape, optional, floatValues{field}})
}

func (l *layout) table(name string, t *Table, rows, cols, bits int) {
	*l = append(*l, tensor{name: name + ".codes", shape: []int{rows, rowBytes(cols, bits)}, values: tableValues{t, cols, bits}})
	l.floats(name+".scales", &t.Scales, false, rows)
}

func (l *layout) dense(name string, d *Dense, outputs, inputs int) {
	*l = append(*l, tensor{name: name + ".values", shape: []int{outputs, inputs}, values: matrixValues{&d.Matrix}})
	l.floats(name+".scales", &d.Scales, false, outputs)
	l.floats(name+".bias", &d.Bias, true, outputs)
}

func (l *layout) norm(name string, n *Norm, width int, optional bool) {
	l.floats(name+".gain", &n.Gain, optional, width)
	l.floats(name+".bias", &n.Bias, true, width)
}

func (l *layout) linear(name string, layer *Linear, outputs, inputs int) {
	l.floats(name+".weight", &layer.Weight, false, outputs, inputs)
	l.floats(name+".bias", &layer.Bias, false, outputs)
}

func (l *layout) lexicon(t *lexicon.Table, s sizes, labels int) {
	*l = append(*l,
		tensor{"lexicon.keys", []int{s.grams}, true, integerValues[uint32]{&t.Keys, "U32"}},
		tensor{"lexicon.ends", []int{s.grams}, true, integerValues[uint32]{&t.Ends, "U32"}},
		tensor{"lexicon.labels", []int{s.gramWeights}, true, integerValues[uint16]{&t.Labels, "U16"}},
		tensor{"lexicon.weights", []int{s.gramWeights}, true, integerValues[int8]{&t.Weights, "I8"}})
	l.floats("lexicon.scales", &t.Scales, true, labels)
	l.floats("lexicon.gains", &t.Gains, true, labels, lexicon.Kinds)
}

// size is the number of bytes that the tensor's shape calls for.
func (t tensor) size() int64 {
	_, width := t.values.dtype()
	size := int64(width)
	for _, n := range t.shape {
		size *= int64(n)
	}
	return size
}

// check reports the first tensor whose field has the wrong shape or a value out of range.
func (l layout) check() error {
	for _, t := range l {
		held := int64(len(t.values.bytes()))
		if held == 0 && t.optional {
			continue
		}
		if held != t.size() {
			return errors.New("tensor " + t.name + " holds " + strconv.FormatInt(held, 10) +
				" bytes, not " + strconv.FormatInt(t.size(), 10))
		}
		if problem := t.values.problem(t.shape); problem != "" {
			return errors.New("tensor " + t.name + " " + problem)
		}
	}
	return nil
}
