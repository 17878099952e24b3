package normalise

import (
	"strings"
	"unicode/utf8"
)

// respace settles white space, commas and full stops. Japanese needs no spaces, so whatever white
// space touches it is layout. All the work lies in the stretches between Japanese characters.
func respace(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for afterJapanese := false; s != ""; afterJapanese = true {
		end := strings.IndexFunc(s, isJapanese)
		if end < 0 {
			end = len(s)
		}
		stretch{strings.Trim(s[:end], " \n"), afterJapanese, end < len(s)}.writeTo(&out)
		rest := strings.TrimLeftFunc(s[end:], isJapanese)
		out.WriteString(s[end : len(s)-len(rest)])
		s = rest
	}
	return out.String()
}

// isJapanese covers kana, kanji and their punctuation.
func isJapanese(char rune) bool {
	return char > 0x3000 && (char <= 0x30FF || 0x31F0 <= char && char <= 0x31FF ||
		0x3400 <= char && char <= 0x9FFF || 0xF900 <= char && char <= 0xFAFF || 0x20000 <= char && char <= 0x3FFFF)
}

// stretch is text without Japanese characters, trimmed of white space.
type stretch struct {
	text                          string
	afterJapanese, beforeJapanese bool
}

// A code or quantity has at most this many bytes, and no longer run of small letters ("rpm").
const (
	longestCode = 48
	longestUnit = 3
)

// isCode reports whether the stretch is a code or quantity inside a Japanese sentence, such as
// "(A),0.35MPa", and not words of another language.
func (s stretch) isCode() bool {
	if !s.afterJapanese && !s.beforeJapanese {
		return false
	}
	length, small := 0, 0
	for _, b := range []byte(s.text) {
		switch {
		case b == ' ' || b == '\n':
			small = 0
			continue
		case 'a' <= b && b <= 'z':
			small++
		default:
			small = 0
		}
		if length++; length > longestCode || small > longestUnit {
			return false
		}
	}
	return true
}

func (s stretch) writeTo(out *strings.Builder) {
	code := s.isCode()
	var previous byte // the last one written, or zero at the start
	for text := s.text; text != ""; {
		rest := skipSpace(text)
		gap, b := text[:len(text)-len(rest)], rest[0]
		text = rest[1:]
		switch {
		case b == ',' && s.isJapaneseComma(previous, text, code):
			out.WriteString("、")
			text = skipSpace(text)
		case b == '.' && s.isJapaneseStop(previous, text, code):
			out.WriteString("。")
			text = skipSpace(text)
		default:
			// A hard wrap falls anywhere in a code, but only between the words of other languages.
			if gap != "" && (!code || gap[0] == ' ' && isAlphanumeric(previous) && isAlphanumeric(b)) {
				out.WriteByte(' ')
			}
			out.WriteByte(b)
		}
		previous = b
	}
}

func skipSpace(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\n') {
		s = s[1:]
	}
	return s
}

func (s stretch) isJapaneseComma(previous byte, rest string, code bool) bool {
	return previous == 0 && s.afterJapanese || rest == "" && s.beforeJapanese ||
		code && (!isDigit(rune(previous)) || !startsWithThousands(rest))
}

// startsWithThousands tells the comma of "1,180" from that of "1,2号機".
func startsWithThousands(s string) bool {
	digits := 0
	for s = skipSpace(s); s != "" && isDigit(rune(s[0])); s = skipSpace(s[1:]) {
		digits++
	}
	return digits >= 3
}

// isJapaneseStop leaves alone the dots of "報告.pdf", "1.概要" and "停止...".
func (s stretch) isJapaneseStop(previous byte, rest string, code bool) bool {
	if !s.afterJapanese || previous == '.' || strings.HasPrefix(skipSpace(rest), ".") {
		return false
	}
	if previous == 0 {
		return rest == "" || !isAlphanumeric(rest[0])
	}
	return code && rest == "" && (!s.beforeJapanese || previous == ')')
}

// isAlphanumeric takes any byte outside ASCII for part of a letter.
func isAlphanumeric(b byte) bool {
	return b >= utf8.RuneSelf || isDigit(rune(b)) || 'a' <= b|0x20 && b|0x20 <= 'z'
}
