package token

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// step is one stage of a tokenizer's own normaliser.
type step struct {
	kind             stepKind
	pattern, content string
}

type stepKind uint8

const (
	cleanText stepKind = iota
	spaceOutHan
	stripAccents
	lowerCase
	mapCharacters    // pattern is an encoded trie of offsets into content
	replaceText      // each pattern becomes content
	replaceSpaceRuns // two or more spaces become content
	prependText      // content goes before a text that is not empty
	trimLeft
	trimRight
	composeCompatibly // NFKC
	stepKinds
)

// normaliser is a list of steps, ready to run.
type normaliser []func(string) string

func newNormaliser(steps []step) (normaliser, error) {
	n := make(normaliser, len(steps))
	for i, s := range steps {
		switch s.kind {
		case cleanText:
			n[i] = withoutControls
		case spaceOutHan:
			n[i] = withSpacedHan
		case stripAccents:
			n[i] = withoutAccents
		case lowerCase:
			n[i] = inLowerCase
		case mapCharacters:
			r := reader{data: []byte(s.pattern)}
			m := &characterMap{keys: r.trie(len(s.content)), replacements: s.content}
			if r.damaged {
				return nil, errDamaged
			}
			n[i] = m.apply
		case replaceText:
			n[i] = func(text string) string { return strings.ReplaceAll(text, s.pattern, s.content) }
		case replaceSpaceRuns:
			n[i] = func(text string) string { return withSpaceRunsAs(text, s.content) }
		case prependText:
			n[i] = func(text string) string { return s.content + text }
		case trimLeft:
			n[i] = func(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }
		case trimRight:
			n[i] = func(text string) string { return strings.TrimRightFunc(text, unicode.IsSpace) }
		case composeCompatibly:
			n[i] = norm.NFKC.String
		}
	}
	return n, nil
}

func (n normaliser) apply(text string) string {
	for _, step := range n {
		if text == "" {
			break
		}
		text = step(text)
	}
	return text
}

func withSpaceRunsAs(text, content string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "  ")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(content)
		text = strings.TrimLeft(after, " ")
	}
}
