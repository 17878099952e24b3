// Package sentence splits Japanese and English text, as people type it, into sentences.
//
// It first decides which line breaks are only hard wraps, then cuts at the other line breaks and at
// full stops, except inside brackets. Headings and list items count as sentences.
package sentence

import (
	"strings"
	"unicode/utf8"
)

// Span is a sentence's place in a text, in bytes.
type Span struct{ Start, End int }

// Split returns the sentences of text in order. None is empty or has white space at either end, and
// all that lies between them is white space. It takes linear time.
func Split(text string) []Span {
	s := splitter{document: newDocument(text)}
	lines := s.lines()
	s.judgeBreaks(lines)
	first := 0
	for i := range lines {
		if lines[i].after == hardBreak {
			s.splitBlock(lines[first : i+1])
			first = i + 1
		}
	}
	return s.spans
}

type splitter struct {
	document
	spans []Span
	start int // of the sentence in hand
}

// splitBlock splits lines that have no hard break between them.
func (s *splitter) splitBlock(lines []line) {
	groups := s.bracketGroups(lines)
	blockEnd := lines[len(lines)-1].end
	s.start = lines[0].start
	at := s.start
	for _, l := range lines {
		for at = max(at, l.start); at < l.end; {
			if at == s.start {
				_, length := listMarker(s.text[at:l.end])
				if at += length; length > 0 {
					continue
				}
			}
			for len(groups) > 0 && groups[0].Start < at {
				groups = groups[1:]
			}
			ends := false
			if len(groups) > 0 && groups[0].Start == at {
				at, ends = groups[0].End, s.endsWithGroup(groups[0], blockEnd)
			} else {
				at, ends = s.step(at, l.end)
			}
			if ends {
				s.cut(at, blockEnd)
				at = s.start
			}
		}
		if at == l.end && l.after != wrap {
			s.cut(at, blockEnd)
		}
	}
}

// cut ends the sentence in hand and starts the next after any white space.
func (s *splitter) cut(end, blockEnd int) {
	if end > s.start {
		s.spans = append(s.spans, Span{s.start, end})
		s.start = blockEnd - len(trimLeft(s.text[end:blockEnd]))
	}
}

// endsWithGroup reports whether a bracket group that ends in a full stop also ends its sentence.
func (s *splitter) endsWithGroup(group Span, blockEnd int) bool {
	inside := strings.TrimRightFunc(s.text[group.Start:group.End], isCloser)
	last, _ := utf8.DecodeLastRuneInString(inside)
	rest := trimLeft(s.text[group.End:blockEnd])
	if !isTerminator(last) || continuesSentence(rest) {
		return false
	}
	if group.Start == s.start {
		return !startsLowerCase(rest)
	}
	// He wrote "Stop." Then he left.
	spaced := group.End+len(rest) < blockEnd
	return last < utf8.RuneSelf && spaced && !isJapanese(lastRune(strings.TrimRight(inside, ".!?"))) && startsUpperCase(rest)
}
