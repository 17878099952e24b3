package token

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The stages of BERT's normaliser, and its idea of punctuation.

func withoutControls(text string) string {
	return strings.Map(func(char rune) rune {
		switch {
		case ' ' <= char && char <= '~', isCommonJapanese(char):
			return char
		case char == '\t', char == '\n', char == '\r':
			return ' '
		case char == utf8.RuneError, unicode.In(char, unicode.Cc, unicode.Cf, unicode.Co):
			return -1
		case unicode.IsSpace(char):
			return ' '
		}
		return char
	}, text)
}

func withSpacedHan(text string) string {
	var out strings.Builder
	copied := 0
	for at, char := range text {
		if isHan(char) {
			if copied == 0 {
				out.Grow(len(text) * 5 / 3)
			}
			out.WriteString(text[copied:at])
			out.WriteByte(' ')
			out.WriteRune(char)
			out.WriteByte(' ')
			copied = at + utf8.RuneLen(char)
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func withoutAccents(text string) string {
	return strings.Map(func(char rune) rune {
		if char >= utf8.RuneSelf && !isCommonJapanese(char) && unicode.Is(unicode.Mn, char) {
			return -1
		}
		return char
	}, norm.NFD.String(text))
}

// inLowerCase uses the full mapping, which differs from Go's simple one in a single letter.
func inLowerCase(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
}

// isPunctuation counts every ASCII symbol too.
func isPunctuation(char rune) bool {
	if char < utf8.RuneSelf {
		letter := char | 0x20
		return '!' <= char && char <= '~' && (letter < 'a' || letter > 'z') && (char < '0' || char > '9')
	}
	return !isCommonJapanese(char) && unicode.IsPunct(char)
}

// isHan has the blocks of Hugging Face's implementation, which starts Extension E at U+2B920.
func isHan(char rune) bool {
	return char >= 0x3400 && (char <= 0x4DBF ||
		0x4E00 <= char && char <= 0x9FFF ||
		0xF900 <= char && char <= 0xFAFF ||
		0x20000 <= char && char <= 0x2A6DF ||
		0x2A700 <= char && char <= 0x2B81F ||
		0x2B920 <= char && char <= 0x2CEAF ||
		0x2F800 <= char && char <= 0x2FA1F)
}

// isCommonJapanese spares kana and everyday kanji the search through Unicode's tables.
func isCommonJapanese(char rune) bool {
	return 0x4E00 <= char && char <= 0x9FFF || 'ぁ' <= char && char <= 'ゖ' || 'ァ' <= char && char <= 'ヺ'
}
