package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// document is a text together with the habits of its writer.
type document struct {
	text       string
	usesCircle bool // full stops are 。, so a dot is likelier to be something else
	lowerCase  bool // sentences start with a small letter
}

func newDocument(text string) document {
	return document{
		text:       text,
		usesCircle: strings.Contains(text, "。") || strings.Contains(text, "｡"),
		lowerCase:  startsLowerCase(trimLeft(text)),
	}
}

func isTerminator(char rune) bool {
	switch narrow(char) {
	case '。', '｡', '.', '!', '?', '‼', '⁉':
		return true
	}
	return false
}

// step passes one character, or a run of terminators with the closing brackets after it, and reports
// whether a sentence ends there.
func (d *document) step(at, lineEnd int) (next int, ends bool) {
	char, size := utf8.DecodeRuneInString(d.text[at:lineEnd])
	if !isTerminator(char) {
		return at + size, false
	}
	rest := strings.TrimLeftFunc(d.text[at:lineEnd], isTerminator)
	marks := d.text[at : lineEnd-len(rest)]
	for isCloser(firstRune(rest)) && !opensQuote(rest) {
		rest = rest[utf8.RuneLen(firstRune(rest)):]
	}
	next = lineEnd - len(rest)
	before, after := d.text[:at], d.text[next:]
	switch {
	case strings.ContainsAny(marks, "。｡"):
		return next, true
	case marks == "." || marks == "．":
		return next, d.dotEnds(before, after, marks != ".")
	case strings.Trim(marks, ".．") == "": // an ellipsis
		return next, rest == "" || isSpace(firstRune(rest)) && startsUpperCase(trimLeft(rest))
	default:
		return next, d.exclamationEnds(before, marks, after)
	}
}

// opensQuote tells the straight quote that opens the next sentence from one that closes this.
func opensQuote(s string) bool {
	if s[0] != '"' && s[0] != '\'' {
		return false
	}
	return unicode.IsLetter(firstRune(s[1:])) && !continuesSentence(s[1:])
}

// exclamationEnds judges ! and ?, which also occur in addresses and names.
func (d *document) exclamationEnds(before, marks, after string) bool {
	following := trimLeft(after)
	if continuesSentence(following) {
		return false
	}
	if marks[0] >= utf8.RuneSelf || isJapanese(lastRune(before)) {
		return true
	}
	return after == "" || isSpace(firstRune(after)) && (d.lowerCase || !startsLowerCase(following))
}

// dotEnds judges a single dot of either width.
func (d *document) dotEnds(before, after string, wide bool) bool {
	following := trimLeft(after)
	gap := after[:len(after)-len(following)]
	previous, next := lastRune(before), firstRune(following)
	atLineEnd := strings.ContainsFunc(gap, isNewline)
	switch {
	case following == "":
		return true
	case isNewline(previous): // a hard wrap fell before the dot
		return !isDigit(next) && !isLatin(next) || gap != ""
	case isJapanese(previous):
		if !wide && isFileExtension(after) {
			return false
		}
		return atLineEnd || !d.usesCircle || finalForms.ends(before)
	case gap == "":
		return !d.usesCircle && (isJapanese(next) || wide && isCloser(previous)) && !continuesSentence(following) &&
			(isCloser(previous) || isLatin(previous) && !mayBeAbbreviation(lastWord(before)))
	case isDigit(previous) && isDigit(next) && atLineEnd: // a hard wrap inside a decimal number
		kind, _ := listMarker(following)
		return kind != noMarker || !d.usesCircle
	}

	word := lastWord(before)
	switch {
	case leadingAbbreviations.has(word):
		return false
	case mayBeAbbreviation(word):
		opener := prefix(following, longestWord, unicode.IsLetter)
		return sentenceOpeners.has(opener) && firstRune(following[len(opener):]) != '.'
	}
	return atLineEnd || d.lowerCase || !startsLowerCase(following)
}

const longestWord = 16

func isFileExtension(s string) bool {
	word := prefix(s, longestWord, isLatin)
	return len(word) >= 2 && len(word) <= 4 && (word == strings.ToLower(word) || !isJapanese(firstRune(s[len(word):])))
}

// lastWord returns the letters, digits and inner dots at the end of s, in narrow lower case.
func lastWord(s string) string {
	word := suffix(s, longestWord, func(char rune) bool {
		return unicode.IsLetter(char) && !isJapanese(char) || isDigit(char) || narrow(char) == '.' || char == '\''
	})
	return strings.ToLower(strings.Map(narrow, word))
}

// mayBeAbbreviation also covers initials and dotted forms such as "U.S" and "a.m".
func mayBeAbbreviation(word string) bool {
	last := word[strings.LastIndexByte(word, '.')+1:]
	return len(last) == 1 && isLatin(rune(last[0])) || abbreviations.has(word)
}
