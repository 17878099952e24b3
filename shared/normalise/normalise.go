// Package normalise makes the ways in which people type the same sentence read alike. Training and
// inference both apply it before tokenizing.
package normalise

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Rule names what Text does. It is stored in the model file, and must change whenever Text does.
const Rule = "nfkc-ja-1"

// Text returns s in NFKC, without invisible characters, and with one spelling for white space,
// dashes, quotes, commas and full stops. Every visible character is kept in some form.
func Text(s string) string {
	return respace(norm.NFKC.String(unify(s)))
}

const (
	voicedMark     = '\u3099'
	semiVoicedMark = '\u309A'
)

// unify does what NFKC leaves undone, and guards against what it would do wrong.
func unify(s string) string {
	out := make([]byte, 0, len(s))
	previous := ' '
	for _, char := range s {
		switch char = usualForm(char); {
		case char == invisible:
			continue
		case char == voicedMark || char == semiVoicedMark:
			// A hard wrap can fall between a half-width kana and its mark.
			out = bytes.TrimRightFunc(out, unicode.IsSpace)
		case wouldFuse(previous, char):
			out = append(out, ' ')
		}
		out, previous = utf8.AppendRune(out, char), char
	}
	return string(out)
}

const invisible = -1

// usualForm maps the characters that differ by keyboard, code page or word processor.
func usualForm(char rune) rune {
	if ' ' <= char && char <= '~' || 0x4E00 <= char && char <= 0x9FFF || 'ぁ' <= char && char <= 'ゖ' || 'ァ' <= char && char <= 'ー' {
		return char
	}
	if '！' <= char && char <= '～' { // NFKC would do the same, but is much faster where it has nothing to do
		return char - '！' + '!'
	}
	switch char {
	case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029', '\n':
		return '\n'
	case '\t', '\u1680':
		return ' '
	case '‐', '‑', '‒', '–', '−':
		return '-'
	case '―':
		return '—'
	case '〜':
		return '~'
	case '‖':
		return '∥'
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	case '゛', 'ﾞ':
		return voicedMark
	case '゜', 'ﾟ':
		return semiVoicedMark
	}
	if unicode.Is(invisibles, char) {
		return invisible
	}
	return char
}

// invisibles are controls, the soft hyphen, zero-width and direction marks, and variation selectors.
var invisibles = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x0000, Hi: 0x001F, Stride: 1},
		{Lo: 0x007F, Hi: 0x009F, Stride: 1},
		{Lo: 0x00AD, Hi: 0x00AD, Stride: 1},
		{Lo: 0x034F, Hi: 0x034F, Stride: 1},
		{Lo: 0x200B, Hi: 0x200F, Stride: 1},
		{Lo: 0x202A, Hi: 0x202E, Stride: 1},
		{Lo: 0x2060, Hi: 0x206F, Stride: 1},
		{Lo: 0xFE00, Hi: 0xFE0F, Stride: 1},
		{Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1},
	},
	R32:         []unicode.Range32{{Lo: 0xE0100, Hi: 0xE01EF, Stride: 1}},
	LatinOffset: 3,
}

// wouldFuse reports whether NFKC would run two numbers into one, as in 10², 1½ or ①5台.
func wouldFuse(first, second rune) bool {
	if !mayBeNumber(first) || !mayBeNumber(second) {
		return false
	}
	if isRaised(first) && isRaised(second) {
		return false
	}
	return unicode.IsNumber(first) && unicode.IsNumber(second) &&
		(unicode.Is(unicode.No, first) || unicode.Is(unicode.No, second))
}

// mayBeNumber rules out most letters cheaply.
func mayBeNumber(char rune) bool {
	return isDigit(char) || 0x80 <= char && char < 0x3000 || 0x3251 <= char && char <= 0x32BF || '０' <= char && char <= '９'
}

func isRaised(char rune) bool {
	return strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", char)
}

func isDigit(char rune) bool { return '0' <= char && char <= '9' }
