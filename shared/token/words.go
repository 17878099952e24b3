package token

import (
	"unicode"
	"unicode/utf8"
)

// wordRule is the pre-tokenizer: it cuts normalised text into the words that the model sees.
type wordRule struct {
	split splitKind

	// Metaspace, for Unigram. A zero mark turns it off.
	mark        rune // stands for a space
	prepend     prependScheme
	splitAtMark bool
}

type splitKind uint8

const (
	splitNowhere splitKind = iota
	splitAtSpace
	splitAtSpaceAndPunctuation
	splitCharacters
	splitWithMeCab
	splitKinds
)

// prependScheme says which words begin with the mark even though no space precedes them.
type prependScheme uint8

const (
	prependNever prependScheme = iota
	prependFirst
	prependAlways
	prependSchemes
)

func (e *encoding) encodeWords(text string, opensText bool) {
	switch e.words.split {
	case splitNowhere:
		e.encodeWord(text, opensText)
	case splitWithMeCab:
		e.encodeMeCabWords(text)
	case splitCharacters:
		for at, char := range text {
			if _, size := utf8.DecodeRuneInString(text[at:]); !isMeCabSpace(char) {
				e.encodeWord(text[at:at+size], false)
			}
		}
	default:
		e.encodeSpacedWords(text)
	}
}

func isMeCabSpace(char rune) bool { return char == ' ' || '\t' <= char && char <= '\v' }

func (e *encoding) encodeSpacedWords(text string) {
	start := 0
	for at, char := range text {
		space := unicode.IsSpace(char)
		if !space && (e.words.split == splitAtSpace || !isPunctuation(char)) {
			continue
		}
		e.encodeWord(text[start:at], false)
		start = at + utf8.RuneLen(char)
		if !space {
			e.encodeWord(text[at:start], false)
		}
	}
	e.encodeWord(text[start:], false)
}

func (e *encoding) encodeWord(word string, opensText bool) {
	switch {
	case word == "":
	case e.model == wordPiece:
		e.longestPieces(word)
	default:
		e.markSpaces(word, opensText)
	}
}

// markSpaces is Metaspace: it writes the mark for each space and passes the result to the model.
func (e *encoding) markSpaces(word string, opensText bool) {
	rule, chars := e.words, e.chars[:0]
	if first, _ := utf8.DecodeRuneInString(word); first != ' ' && first != rule.mark &&
		(rule.prepend == prependAlways || rule.prepend == prependFirst && opensText) {
		chars = append(chars, rule.mark)
	}
	for _, char := range word {
		if char == ' ' && rule.mark != 0 {
			char = rule.mark
		}
		if rule.splitAtMark && char == rule.mark {
			e.likeliestPieces(chars)
			chars = chars[:0]
		}
		chars = append(chars, char)
	}
	e.likeliestPieces(chars)
	e.chars = chars
}
