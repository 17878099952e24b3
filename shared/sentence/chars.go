package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// narrow maps a full-width ASCII character to its usual form.
func narrow(char rune) rune {
	if '！' <= char && char <= '～' {
		return char - '！' + '!'
	}
	return char
}

// firstRune and lastRune return -1, which is in no class, for an empty string.
func firstRune(s string) rune {
	if s == "" {
		return -1
	}
	char, _ := utf8.DecodeRuneInString(s)
	return char
}

func lastRune(s string) rune {
	if s == "" {
		return -1
	}
	char, _ := utf8.DecodeLastRuneInString(s)
	return char
}

// isSpace includes what alone makes no sentence: controls, such as the NULs that pad a fixed-width
// field, the byte order mark, the zero-width space and direction marks.
func isSpace(char rune) bool {
	return unicode.IsSpace(char) || unicode.IsControl(char) ||
		char == '\uFEFF' || char == '\u200B' || char == '\u200E' || char == '\u200F' || '\u202A' <= char && char <= '\u202E'
}

func trimLeft(s string) string { return strings.TrimLeftFunc(s, isSpace) }

func isNewline(char rune) bool {
	return '\n' <= char && char <= '\r' || char == '\u0085' || char == '\u2028' || char == '\u2029'
}

func isHiragana(char rune) bool { return 'ぁ' <= char && char <= 'ゖ' }

// isJapanese covers kana of either width and kanji.
func isJapanese(char rune) bool {
	return 'ぁ' <= char && char <= 0x9FFF || char == '々' || 0xF900 <= char && char <= 0xFAFF ||
		'ｦ' <= char && char <= 'ﾟ' || 0x20000 <= char && char <= 0x3FFFF
}

func isDigit(char rune) bool { char = narrow(char); return '0' <= char && char <= '9' }

func isLatin(char rune) bool { char = narrow(char) | 0x20; return 'a' <= char && char <= 'z' }

func isComma(char rune) bool { return narrow(char) == ',' || char == '、' || char == '､' }

func startsLowerCase(s string) bool { return unicode.IsLower(firstRune(s)) }

func startsUpperCase(s string) bool { return unicode.IsUpper(firstRune(strings.TrimLeft(s, `"“(`))) }

// columns is the room that a character takes on a screen with a fixed pitch.
func columns(char rune) int32 {
	if char < 0x2000 || '｡' <= char && char <= 'ﾟ' {
		return 1
	}
	return 2
}

// prefix returns the characters at the start of s that pass the test, at most limit of them.
func prefix(s string, limit int, test func(rune) bool) string {
	for at, char := range s {
		if limit--; limit < 0 || !test(char) {
			return s[:at]
		}
	}
	return s
}

// suffix is prefix from the other end.
func suffix(s string, limit int, test func(rune) bool) string {
	start := len(s)
	for ; start > 0 && limit > 0; limit-- {
		char, size := utf8.DecodeLastRuneInString(s[:start])
		if !test(char) {
			break
		}
		start -= size
	}
	return s[start:]
}
