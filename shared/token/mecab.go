//go:build !engine || mecab

package token

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MeCab's search for the cheapest words. kagome's own search guesses unknown words by other rules,
// and so cuts many lines otherwise than the text that the encoders were pretrained on.

// longestRun is the most characters that MeCab guesses to be one word.
const longestRun = 25

// lattice is the search through one text.
type lattice struct {
	*dictionary
	open    []path // those that end further on, oldest first
	arrived []path // those that end where the search stands
	cuts    []cut
}

// path is the cheapest way to one reading of a word.
type path struct {
	cost    int64
	context int32
	cut
	recorded int32 // its place in cuts, once a word follows it
}

// cut is the end of a word, and the place in cuts of the word before.
type cut struct{ end, before int32 }

// encodeMeCabWords passes MeCab's words to WordPiece.
func (e *encoding) encodeMeCabWords(text string) {
	start := 0
	for _, end := range e.dictionary.wordEnds(text) {
		// Python's white space, which transformers splits each word at, includes four separators.
		for word := range strings.FieldsFuncSeq(text[start:end], func(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F }) {
			e.longestPieces(word)
		}
		start = end
	}
}

// wordEnds cuts text into words. Spaces go with the word that follows them.
func (d *dictionary) wordEnds(text string) []int {
	l := lattice{
		dictionary: d, open: make([]path, 0, 64), cuts: make([]cut, 0, len(text)/2),
		arrived: append(make([]path, 0, 32), path{cut: cut{before: missing}, recorded: missing}),
	}
	for at, char := range text {
		l.arrive(at)
		if len(l.arrived) > 0 && !isMeCabSpace(char) {
			l.extend(text, at)
			l.arrived = l.arrived[:0]
		}
	}
	l.arrive(len(text))

	var ends []int
	last, _ := l.cheapestBefore(0)
	for c := l.cuts[last]; c.before != missing; c = l.cuts[c.before] {
		ends = append(ends, int(c.end))
	}
	slices.Reverse(ends)
	return ends
}

func (l *lattice) arrive(at int) {
	open := l.open[:0]
	for _, p := range l.open {
		if int(p.end) == at {
			l.arrived = append(l.arrived, p)
		} else {
			open = append(open, p)
		}
	}
	l.open = open
}

// extend adds every word that starts at a place.
func (l *lattice) extend(text string, start int) {
	first, node := len(l.open), int32(root)
	for end := start; end < len(text); {
		char, size := utf8.DecodeRuneInString(text[end:])
		if node = l.words.child(node, char); node == root {
			break
		}
		end += size
		if list := l.words.nodes[node].value; list != missing {
			l.add(l.lists[list], end)
		}
	}
	if class, _ := l.classAt(text, start); class.always || len(l.open) == first {
		l.guess(text, start, len(l.open) > first)
	}
	slices.Reverse(l.open[first:]) // the order in which MeCab breaks ties
}

// guess adds unknown words: the run of like characters, its first few, or at least one character.
func (l *lattice) guess(text string, start int, found bool) {
	class, firstEnd := l.classAt(text, start)
	runEnd := missing
	if class.whole {
		end, length := firstEnd, 1
		for previous := class; length <= longestRun; length++ {
			next, after := l.classAt(text, end)
			if after == end || next.kinds&previous.kinds == 0 {
				runEnd, found = end, true
				l.add(class.entries, end)
				break
			}
			previous, end = next, after
		}
	}
	for end, length := firstEnd, 1; length <= class.longest && end != runEnd; length++ {
		l.add(class.entries, end)
		found = true
		next, after := l.classAt(text, end)
		if after == end || next.kinds&class.kinds == 0 {
			break
		}
		end = after
	}
	if !found {
		l.add(class.entries, firstEnd)
	}
}

// classAt gives the class of the character at a place and where it ends, which at the text's end is that place.
func (d *dictionary) classAt(text string, at int) (class *characterClass, end int) {
	char, size := utf8.DecodeRuneInString(text[at:])
	if char >= basicPlane {
		char = 0
	}
	return &d.classes[d.classOf[char]], at + size
}

func (l *lattice) add(readings []reading, end int) {
	for _, r := range readings {
		before, cost := l.cheapestBefore(int(r.context))
		l.open = append(l.open, path{cost + int64(r.cost), int32(r.context), cut{int32(end), before}, missing})
	}
}

// cheapestBefore chooses the path for a word in this context to follow. The text's two ends have context 0.
func (l *lattice) cheapestBefore(context int) (recorded int32, cost int64) {
	links := l.links[context*l.contexts:][:l.contexts]
	best, cost := 0, int64(math.MaxInt64)
	for i := range l.arrived {
		if c := l.arrived[i].cost + int64(links[l.arrived[i].context]); c <= cost {
			best, cost = i, c
		}
	}
	p := &l.arrived[best]
	if p.recorded == missing {
		p.recorded, l.cuts = int32(len(l.cuts)), append(l.cuts, p.cut)
	}
	return p.recorded, cost
}
