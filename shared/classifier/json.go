package classifier

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"shiwake/shared/jsonout"
)

// MarshalJSON makes encoding/json write what AppendJSON does.
func (r Result) MarshalJSON() ([]byte, error) { return r.AppendJSON(nil), nil }

// AppendJSON appends the result as one line of JSON, with the highest score first.
func (r Result) AppendJSON(b []byte) []byte {
	b = appendAnswer(append(b, '{'), r.Labels, r.Scores)
	if r.Sentences != nil {
		b = jsonout.Array(append(b, `,"sentences":`...), r.Sentences, appendSentence)
	}
	return append(b, '}')
}

// MarshalJSON makes encoding/json write what AppendJSON does.
func (info Info) MarshalJSON() ([]byte, error) { return info.AppendJSON(nil), nil }

// AppendJSON appends the description that the JavaScript package gives as model.info.
func (info Info) AppendJSON(b []byte) []byte {
	b = jsonout.Array(append(b, `{"labels":`...), info.Labels, jsonout.String)
	b = jsonout.Array(append(b, `,"thresholds":`...), info.Thresholds, jsonout.Float)
	b = strconv.AppendBool(append(b, `,"neverEmpty":`...), info.NeverEmpty)
	b = jsonout.String(append(b, `,"unit":`...), string(info.Unit))
	b = jsonout.Array(append(b, `,"places":{"priors":`...), info.Places.Priors, jsonout.Float)
	b = jsonout.Array(append(b, `,"shares":`...), info.Places.Shares, jsonout.Float)
	b = jsonout.Array(append(b, `,"lifts":`...), info.Places.Lifts, jsonout.Float)
	b = jsonout.String(append(b, `},"encoder":`...), info.Origin.Encoder)
	b = jsonout.String(append(b, `,"licence":`...), info.Origin.Licence)
	training := info.Origin.Training
	b = jsonout.Object(append(b, `,"training":`...), slices.Sorted(maps.Keys(training)), func(b []byte, key string) []byte {
		return jsonout.String(jsonout.Key(b, key), training[key])
	})
	return append(b, '}')
}

// AppendJSON appends the word as JSON.
func (w Word) AppendJSON(b []byte) []byte {
	b = jsonout.Stretch(append(b, '{'), w.Text, w.Start, w.End)
	return append(jsonout.Float(append(b, `,"weight":`...), w.Weight), '}')
}

func appendSentence(b []byte, s Sentence) []byte {
	b = jsonout.Stretch(append(b, '{'), s.Text, s.Start, s.End)
	return append(appendAnswer(append(b, ','), s.Labels, s.Scores), '}')
}

func appendAnswer(b []byte, labels []string, scores map[string]float32) []byte {
	type entry struct {
		label string
		score float32
	}
	ranked := make([]entry, 0, len(scores))
	for label, score := range scores {
		ranked = append(ranked, entry{label, score})
	}
	slices.SortFunc(ranked, func(x, y entry) int {
		if x.score == y.score {
			return cmp.Compare(x.label, y.label)
		}
		return cmp.Compare(y.score, x.score)
	})
	b = jsonout.Array(append(b, `"labels":`...), labels, jsonout.String)
	return jsonout.Object(append(b, `,"scores":`...), ranked, func(b []byte, e entry) []byte {
		return jsonout.Float(jsonout.Key(b, e.label), e.score)
	})
}
