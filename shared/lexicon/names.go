package lexicon

import (
	"slices"
	"unicode"

	"shiwake/shared/normalise"
)

const (
	// longestTerm bounds the work at each place in a text. No longer name is ever quoted in one.
	longestTerm = 48
	// shortestPrefix is the fewest letters with which a part of a name counts inside a longer word.
	shortestPrefix = 3
)

// names finds labels' names in texts, whatever their case, width, spaces and punctuation.
// A term is a whole name or one of its parts: "soy-oil" has the parts soy and oil.
type names struct {
	prefixes map[uint64]int32 // by hash, each beginning of a term: the term that it spells, or -1
	terms    []term
}

type term struct {
	wholeOf []int32 // labels
	partOf  []share
}

type share struct {
	label int32
	size  float32
}

func newNames(labels []string) *names {
	n := &names{prefixes: map[uint64]int32{}}
	for label, name := range labels {
		parts := partsOf(normalise.Text(name))
		if t := n.add(slices.Concat(parts...)); t != nil {
			t.wholeOf = append(t.wholeOf, int32(label))
		}
		for _, part := range parts {
			if t := n.add(part); t != nil {
				t.partOf = append(t.partOf, share{int32(label), 1 / float32(len(parts))})
			}
		}
	}
	return n
}

// partsOf cuts a name at spaces, punctuation and the capitals of camel case, and folds the parts.
func partsOf(name string) (parts [][]rune) {
	previous := ' '
	for _, r := range name {
		if folded, current := fold(r); current >= unspaced {
			if _, before := fold(previous); before < unspaced || unicode.IsLower(previous) && folded != r {
				parts = append(parts, nil)
			}
			parts[len(parts)-1] = append(parts[len(parts)-1], folded)
		}
		previous = r
	}
	return parts
}

// add returns nil for a spelling that cannot be searched for. A plural is stored as its singular.
func (n *names) add(spelling []rune) *term {
	if last := len(spelling) - 1; last >= shortestPrefix && spelling[last] == 's' {
		spelling = spelling[:last]
	}
	if len(spelling) == 0 || len(spelling) > longestTerm {
		return nil
	}
	hash := blankHash
	for _, r := range spelling {
		hash = extend(hash, uint64(r))
		if _, known := n.prefixes[hash]; !known {
			n.prefixes[hash] = -1
		}
	}
	if n.prefixes[hash] < 0 {
		n.prefixes[hash], n.terms = int32(len(n.terms)), append(n.terms, term{})
	}
	return &n.terms[n.prefixes[hash]]
}

// sighting is how well a text shows a term.
type sighting uint8

const (
	asPrefix sighting = iota + 1
	asWords           // it begins and ends where words do, but for a plural's s
)

// find sets the Name and Parts of evidence, (labels). seen, (terms), is scratch memory.
func (n *names) find(text string, seen []sighting, evidence []Evidence) {
	clear(seen)
	previous := space
	for at, r := range text {
		_, current := fold(r)
		if current >= unspaced && !joins(previous, current) {
			n.follow(text[at:], seen)
		}
		previous = current
	}
	for i, how := range seen {
		if how == 0 {
			continue
		}
		for _, part := range n.terms[i].partOf {
			evidence[part.label][Parts] += part.size
		}
		if how == asWords {
			for _, label := range n.terms[i].wholeOf {
				evidence[label][Name] = 1
			}
		}
	}
	for label := range evidence {
		evidence[label][Parts] *= 1 - evidence[label][Name]
	}
}

// follow notes the terms with which text begins.
func (n *names) follow(text string, seen []sighting) {
	const longestGap = 3 // as in "R & D"
	hash, length, gap := blankHash, 0, 0
	for at, r := range text {
		r, current := fold(r)
		if current < unspaced {
			if gap++; gap > longestGap {
				return
			}
			continue
		}
		hash, length, gap = extend(hash, uint64(r)), length+1, 0
		found, known := n.prefixes[hash]
		if !known || length > longestTerm {
			return
		}
		if found >= 0 && endsWord(text[at:], length >= shortestPrefix) {
			seen[found] = asWords
		} else if found >= 0 && length >= shortestPrefix {
			seen[found] = max(seen[found], asPrefix)
		}
	}
}

// endsWord reports whether text's first character ends its atom, or would but for a plural's s.
func endsWord(text string, plural bool) bool {
	var first class
	for at, r := range text {
		switch r, current := fold(r); {
		case at == 0:
			first = current
		case !joins(first, current):
			return true
		case r == 's' && plural:
			plural = false
		default:
			return false
		}
	}
	return true
}
