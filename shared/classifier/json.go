package classifier

import (
	"cmp"
	"encoding/json/jsontext"
	"maps"
	"slices"
	"strconv"
)

// JSON is written here without reflection, which would double the engine's download.

// MarshalJSON makes encoding/json write what AppendJSON does.
func (r Result) MarshalJSON() ([]byte, error) { return r.AppendJSON(nil), nil }

// AppendJSON appends the result as one line of JSON, with the highest score first.
func (r Result) AppendJSON(b []byte) []byte {
	b = appendAnswer(append(b, '{'), r.Labels, r.Scores)
	if r.Sentences != nil {
		b = appendList(append(b, `,"sentences":`...), "[]", r.Sentences, appendSentence)
	}
	return append(b, '}')
}

// MarshalJSON makes encoding/json write what AppendJSON does.
func (info Info) MarshalJSON() ([]byte, error) { return info.AppendJSON(nil), nil }

// AppendJSON appends the description that the JavaScript package gives as model.info.
func (info Info) AppendJSON(b []byte) []byte {
	b = appendList(append(b, `{"labels":`...), "[]", info.Labels, appendString)
	b = appendList(append(b, `,"thresholds":`...), "[]", info.Thresholds, appendFloat)
	b = strconv.AppendBool(append(b, `,"neverEmpty":`...), info.NeverEmpty)
	b = appendString(append(b, `,"unit":`...), string(info.Unit))
	b = appendList(append(b, `,"places":{"priors":`...), "[]", info.Places.Priors, appendFloat)
	b = appendList(append(b, `,"shares":`...), "[]", info.Places.Shares, appendFloat)
	b = appendString(append(b, `},"encoder":`...), info.Origin.Encoder)
	b = appendString(append(b, `,"licence":`...), info.Origin.Licence)
	training := info.Origin.Training
	b = appendList(append(b, `,"training":`...), "{}", slices.Sorted(maps.Keys(training)), func(b []byte, key string) []byte {
		return appendString(append(appendString(b, key), ':'), training[key])
	})
	return append(b, '}')
}

// AppendJSON appends the word as JSON.
func (w Word) AppendJSON(b []byte) []byte {
	b = appendStretch(append(b, '{'), w.Text, w.Start, w.End)
	return append(appendFloat(append(b, `,"weight":`...), w.Weight), '}')
}

// AppendStretches appends where the sentences are, without their answers.
func AppendStretches(b []byte, sentences []Sentence) []byte {
	return appendList(b, "[]", sentences, func(b []byte, s Sentence) []byte {
		return append(appendStretch(append(b, '{'), s.Text, s.Start, s.End), '}')
	})
}

// AppendVectors appends what Vectors returned, as an object for each text.
func AppendVectors(b []byte, vectors, scores [][]float32) []byte {
	row := -1
	return appendList(b, "[]", vectors, func(b []byte, vector []float32) []byte {
		row++
		b = appendList(append(b, `{"vector":`...), "[]", vector, appendFloat)
		return append(appendList(append(b, `,"scores":`...), "[]", scores[row], appendFloat), '}')
	})
}

func appendSentence(b []byte, s Sentence) []byte {
	b = appendStretch(append(b, '{'), s.Text, s.Start, s.End)
	return append(appendAnswer(append(b, ','), s.Labels, s.Scores), '}')
}

func appendStretch(b []byte, text string, start, end int) []byte {
	b = appendString(append(b, `"text":`...), text)
	b = strconv.AppendInt(append(b, `,"start":`...), int64(start), 10)
	return strconv.AppendInt(append(b, `,"end":`...), int64(end), 10)
}

func appendAnswer(b []byte, labels []string, scores map[string]float32) []byte {
	ranked := slices.SortedFunc(maps.Keys(scores), func(x, y string) int {
		return cmp.Or(cmp.Compare(scores[y], scores[x]), cmp.Compare(x, y))
	})
	b = appendList(append(b, `"labels":`...), "[]", labels, appendString)
	return appendList(append(b, `,"scores":`...), "{}", ranked, func(b []byte, label string) []byte {
		return appendFloat(append(appendString(b, label), ':'), scores[label])
	})
}

func appendList[T any](b []byte, brackets string, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, brackets[0])
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return append(b, brackets[1])
}

// appendString writes U+FFFD for each invalid byte, so offsets hold for the written text too.
func appendString(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text)
	return b
}

// appendFloat keeps every digit, so that a score and its threshold compare in JSON as they do here.
func appendFloat(b []byte, x float32) []byte {
	return strconv.AppendFloat(b, float64(x), 'g', -1, 32)
}
