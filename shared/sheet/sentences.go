package sheet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"shiwake/shared/classifier"
	"shiwake/shared/table"
)

// FewLabels is the most labels that each get a column of scores unasked. A result has its ten highest
// scores, so it has all of a model this small.
const FewLabels = 10

// sentenceRows writes a row for each sentence, or for each input that was not split.
type sentenceRows struct {
	file      file
	width     int
	split     bool
	text, doc int      // columns of the input, or -1; doc only where it is the output's "doc" too
	scored    []string // the labels that have a column of scores; if none, one column lists them
	join      func(labels []string) string
	inputs    int
}

func newSentenceRows(f file, o Options) (*sentenceRows, error) {
	s := &sentenceRows{
		file: f, width: len(o.Header), split: o.Unit == Split, join: table.LabelJoiner(o.Labels),
		text: slices.Index(o.Header, o.Columns.Text), doc: -1,
	}
	var added []string
	if s.split {
		if o.Columns.Doc == "doc" {
			s.doc = slices.Index(o.Header, "doc")
		}
		if s.doc < 0 {
			added = append(added, "doc")
		}
		added = append(added, "text")
	}
	added = append(added, "labels")
	if o.AllScores || len(o.Labels) <= FewLabels {
		s.scored = o.Labels
	} else {
		added = append(added, "scores")
	}
	for _, label := range s.scored {
		added = append(added, "score: "+label)
	}
	header := slices.Clone(o.Header)
	for c, name := range header {
		header[c] = Original(name, header, added)
	}
	return s, f.write(values(append(header, added...)))
}

func (s *sentenceRows) write(record table.Record, result classifier.Result) error {
	if !s.split {
		return s.file.write(around(record.Cells, s.width, s.answer(result.Labels, result.Scores)))
	}
	s.inputs++
	doc := cmp.Or(record.Doc, strconv.Itoa(s.inputs))
	sentences := result.Sentences
	if len(sentences) == 0 { // a row with no text keeps its place
		sentences = make([]classifier.Sentence, 1)
	}
	for i, sentence := range sentences {
		added := append([]any{doc, sentence.Text}, s.answer(sentence.Labels, sentence.Scores)...)
		if s.doc >= 0 {
			added = added[1:]
		}
		cells := around(record.Cells, s.width, added)
		if s.doc >= 0 {
			cells[s.doc] = doc
		}
		if i > 0 && s.text >= 0 { // repeating the whole text would make the output quadratic
			cells[s.text] = ""
		}
		if err := s.file.write(cells); err != nil {
			return err
		}
	}
	return nil
}

func (s *sentenceRows) answer(labels []string, scores map[string]float32) []any {
	cells := []any{s.join(labels)}
	if s.scored == nil {
		return append(cells, ListScores(labels, scores))
	}
	for _, label := range s.scored {
		if score, ok := scores[label]; ok {
			cells = append(cells, math.Round(float64(score)*1000)/1000)
		} else {
			cells = append(cells, "")
		}
	}
	return cells
}

func (s *sentenceRows) finish() error { return nil }

// ListScores spells labels with their scores, the highest first: "原因 0.97, 措置 0.94".
func ListScores(labels []string, scores map[string]float32) string {
	ranked := slices.Clone(labels)
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	for i, label := range ranked {
		ranked[i] = fmt.Sprintf("%s %.2f", label, scores[label])
	}
	return strings.Join(ranked, ", ")
}
