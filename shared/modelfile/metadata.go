package modelfile

import (
	"errors"
	"strconv"

	"shiwake/shared/jsonout"
)

// Version is the newest format that Read understands, and the one that Write writes.
const Version = 1

const (
	formatName     = "shiwake"
	trainingPrefix = "training."
)

// setting ties a metadata key to a field: a *string, *int, *float32, *bool or *[]string.
type setting struct {
	key   string
	field any
}

// settings lists the metadata of a model. Read and Write both follow it.
func (m *Model) settings(s *sizes) []setting {
	c := &m.Encoder.Config
	return []setting{
		{"labels", &m.Labels},
		{"never_empty", &m.NeverEmpty},
		{"unit", (*string)(&m.Unit)},
		{"normalisation", &m.Normalisation},
		{"encoder", &m.Origin.Encoder},
		{"licence", &m.Origin.Licence},
		{"family", (*string)(&c.Family)},
		{"layers", &s.layers},
		{"width", &c.Width},
		{"heads", &c.Heads},
		{"intermediate", &c.Intermediate},
		{"window", &c.Window},
		{"norm_epsilon", &c.NormEpsilon},
		{"pooling", (*string)(&c.Pooling)},
		{"vocabulary", &s.vocabulary},
		{"token_bits", &s.tokenBits},
		{"position_bits", &s.positionBits},
		{"head_units", &s.headUnits},
		{"lexicon_grams", &s.grams},
		{"lexicon_weights", &s.gramWeights},
		{"lexicon_lead", &m.Lexicon.Lead},
		{"tokenizer_bytes", &s.tokenizerBytes},
	}
}

// layerSettings lists the metadata that can be read only once the number of layers is known.
func (c *Config) layerSettings() []setting {
	if c.Family == BERT {
		return nil
	}
	var list []setting
	for i := range c.Attention {
		a := &c.Attention[i]
		list = append(list, setting{layerName(i) + "reach", &a.Reach}, setting{layerName(i) + "rope_theta", &a.RopeTheta})
	}
	return list
}

// format gives the field as a string, the only type that safetensors allows in metadata.
func (s setting) format() string {
	switch field := s.field.(type) {
	case *int:
		return strconv.Itoa(*field)
	case *float32:
		return strconv.FormatFloat(float64(*field), 'g', -1, 32)
	case *bool:
		return strconv.FormatBool(*field)
	case *[]string:
		return string(jsonout.Array(nil, *field, jsonout.String))
	default:
		return *field.(*string)
	}
}

func (s setting) parse(text string) (err error) {
	switch field := s.field.(type) {
	case *int:
		*field, err = strconv.Atoi(text)
	case *float32:
		var x float64
		x, err = strconv.ParseFloat(text, 32)
		*field = float32(x)
	case *bool:
		*field, err = strconv.ParseBool(text)
	case *[]string:
		p := newParser(text)
		p.array(func() { *field = append(*field, p.text()) })
		err = p.finish()
	default:
		*field.(*string) = text
	}
	return err
}

func parseSettings(list []setting, metadata map[string]string) error {
	for _, s := range list {
		if text, ok := metadata[s.key]; !ok || s.parse(text) != nil {
			return errors.New("the setting " + s.key + " is missing or unreadable")
		}
	}
	return nil
}

// quote makes a JSON string. Invalid UTF-8, which a file name in Origin may hold, becomes U+FFFD.
func quote(text string) string { return string(jsonout.String(nil, text)) }
