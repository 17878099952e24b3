// Package classifier runs a trained model on text, in pure Go.
//
// [Open] a model file, then call [Classifier.ClassifyText], or [Classifier.Classify] for many texts
// at once. The command line, the HTTP API, the JavaScript package and the page all do so.
// A Classifier is safe for concurrent use, and a text's scores depend on no text outside its report.
package classifier

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"shiwake/shared/cores"
	"shiwake/shared/encoder"
	"shiwake/shared/kernel"
	"shiwake/shared/lexicon"
	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/place"
	"shiwake/shared/token"
)

// MaxTextBytes is the size of the longest text accepted, in UTF-8.
const MaxTextBytes = 32 << 20

// ErrTooLong is wrapped by the error for a text of more than MaxTextBytes.
var ErrTooLong = errors.New("a text is longer than the limit of " + strconv.Itoa(MaxTextBytes>>20) + " MiB; divide it")

// Classifier is a loaded model.
type Classifier struct {
	info      Info
	tokenizer *token.Tokenizer
	encoder   *encoder.Encoder
	kernels   *kernel.Set
	head      modelfile.Head
	lexicon   *lexicon.Lexicon // nil if the model has none
}

// Info describes a model.
type Info struct {
	Labels     []string
	Thresholds []float32 // (labels)
	NeverEmpty bool      // every text that is not blank gets at least one label
	Unit       modelfile.Unit
	Origin     modelfile.Origin
	Encoder    modelfile.Config
	Places     place.Table
}

// InfoOf describes a model without loading it.
func InfoOf(m *modelfile.Model) Info {
	return Info{m.Labels, m.Thresholds, m.NeverEmpty, m.Unit, m.Origin, m.Encoder.Config, m.Places}
}

// Load makes a classifier from the bytes of a model file. It takes over data and rearranges it,
// so the caller must neither use data again nor load it twice; [Open] and [OpenFS] have no such rule.
// Its errors wrap modelfile.ErrNotModel, ErrDamaged or ErrNewer.
func Load(data []byte) (*Classifier, error) {
	m, err := modelfile.Read(data)
	if err != nil {
		return nil, err
	}
	if m.Normalisation != normalise.Rule {
		return nil, modelfile.Detail(modelfile.ErrNewer, "it normalises text by the unknown rule "+strconv.Quote(m.Normalisation))
	}
	c := &Classifier{info: InfoOf(m), kernels: kernel.Best(), head: m.Head}
	cores.Together(func() { c.tokenizer, err = token.Load(m.Tokenizer) }, func() {
		c.encoder = encoder.New(&m.Encoder)
		if !m.Lexicon.Empty() {
			c.lexicon = lexicon.New(m.Lexicon, m.Labels)
		}
	})
	if errors.Is(err, token.ErrNoMeCab) {
		return nil, err
	} else if err != nil {
		return nil, modelfile.Detail(modelfile.ErrDamaged, err.Error())
	}
	if c.tokenizer.Size() > m.Encoder.Tokens.Rows {
		return nil, modelfile.Detail(modelfile.ErrDamaged, "its tokenizer has tokens that its encoder lacks")
	}
	if special := c.tokenizer.Windows("", m.Encoder.Window)[0]; len(special) >= m.Encoder.Window {
		return nil, modelfile.Detail(modelfile.ErrDamaged, "its special tokens leave no room for text")
	}
	return c, nil
}

// Info returns a copy of the model's description.
func (c *Classifier) Info() Info {
	info := c.info
	info.Labels = slices.Clone(info.Labels)
	info.Thresholds = slices.Clone(info.Thresholds)
	info.Origin.Training = maps.Clone(info.Origin.Training)
	info.Encoder.Attention = slices.Clone(info.Encoder.Attention)
	info.Places = info.Places.Clone()
	return info
}

// CheckLength refuses a text of more than MaxTextBytes. The message counts texts from one.
func CheckLength(index, bytes int) error {
	if bytes > MaxTextBytes {
		return modelfile.Detail(ErrTooLong, "text "+strconv.Itoa(index+1))
	}
	return nil
}

func checkLengths(texts []string) error {
	for i, text := range texts {
		if err := CheckLength(i, len(text)); err != nil {
			return err
		}
	}
	return nil
}
