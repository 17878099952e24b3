package lexicon

import "sync"

// The kinds of Evidence.
const (
	Margin   = iota // the linear model's output: about 0 without the label, and 2 with it
	Squashed        // the same, bent so that a small margin counts for more
	Name            // 1 if the label's name is in the text
	Parts           // if it is not, the share of the name's parts that begin a word
	Kinds
)

// squashAt is the margin at which Squashed is one half.
const squashAt = 0.3

// Evidence is what one text says about one label.
type Evidence [Kinds]float32

// Lexicon is a Table made ready for use. It is safe for concurrent use.
type Lexicon struct {
	table   Table
	names   *names
	scratch sync.Pool
}

type scratch struct {
	counter  *Counter
	sums     []float32  // (labels)
	seen     []sighting // (terms)
	evidence []Evidence // (labels)
}

// New takes a table that is valid for the labels, and not empty.
func New(t Table, labels []string) *Lexicon {
	l, vocabulary := &Lexicon{table: t, names: newNames(labels)}, NewVocabulary(t.Keys, t.Lead)
	l.scratch.New = func() any {
		return &scratch{vocabulary.NewCounter(), make([]float32, len(labels)), make([]sighting, len(l.names.terms)), make([]Evidence, len(labels))}
	}
	return l
}

// Weigh calls use with a normalised text's evidence, (labels), which is valid only during the call.
func (l *Lexicon) Weigh(text string, use func([]Evidence)) {
	s, t := l.scratch.Get().(*scratch), &l.table
	defer l.scratch.Put(s)
	sums := s.sums
	clear(sums)
	s.counter.Count(text, func(gram int, value float32) {
		start, end := t.span(gram)
		weights := t.Weights[start:end]
		for i, label := range t.Labels[start:end] {
			sums[label] += float32(value * float32(weights[i])) // the conversion keeps Arm from fusing
		}
	})
	for label, sum := range sums {
		margin := float32(sum * t.Scales[label])
		s.evidence[label] = Evidence{Margin: margin, Squashed: margin / (max(margin, -margin) + squashAt)}
	}
	l.names.find(text, s.seen, s.evidence)
	use(s.evidence)
}

// Add adds what a normalised text says to logits, (labels).
func (l *Lexicon) Add(logits []float32, text string) {
	l.Weigh(text, func(evidence []Evidence) { l.table.Add(logits, evidence) })
}

// Add adds evidence, times its gains, to logits. Both are (labels).
func (t *Table) Add(logits []float32, evidence []Evidence) {
	for label := range evidence {
		e, g := &evidence[label], (*Evidence)(t.Gains[label*Kinds:])
		logits[label] += float32(g[Margin]*e[Margin]) + float32(g[Squashed]*e[Squashed]) + float32(g[Name]*e[Name]) + float32(g[Parts]*e[Parts])
	}
}
