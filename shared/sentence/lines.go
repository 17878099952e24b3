package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// line is a line that is not blank, without the white space around it.
type line struct {
	start, end int
	indent     int32 // in columns
	width      int32 // in columns, with the indent
	length     int32 // in characters, with the indent
	marker     markerKind
	hasStop    bool
	endsInStop bool
	hasComma   bool
	blankAfter bool
	after      lineBreak
}

// lines measures each line.
func (d *document) lines() []line {
	var lines []line
	for at := 0; at < len(d.text); {
		raw := d.text[at:]
		next := len(d.text)
		if end := strings.IndexFunc(raw, isNewline); end >= 0 {
			raw, next = raw[:end], at+end+newlineLength(raw[end:])
		}
		raw = strings.TrimRightFunc(raw, isSpace)
		if raw != "" {
			lines = append(lines, d.measure(at, raw))
		} else if len(lines) > 0 {
			lines[len(lines)-1].blankAfter = true
		}
		at = next
	}
	return lines
}

// newlineLength counts CR CR LF, which is what converting CRLF twice gives, as one line break.
func newlineLength(s string) int {
	for _, pair := range []string{"\r\n", "\r\r\n"} {
		if strings.HasPrefix(s, pair) {
			return len(pair)
		}
	}
	return utf8.RuneLen(firstRune(s))
}

func (d *document) measure(at int, raw string) line {
	l := line{start: at + len(raw) - len(trimLeft(raw)), end: at + len(raw)}
	for offset, char := range raw {
		if at+offset == l.start {
			l.indent = l.width
		}
		l.width += columns(char)
		l.length++
		l.hasComma = l.hasComma || isComma(char)
	}
	var skip int
	l.marker, skip = listMarker(d.text[l.start:l.end])
	for at := l.start + skip; at < l.end; {
		at, l.endsInStop = d.step(at, l.end)
		l.hasStop = l.hasStop || l.endsInStop
	}
	return l
}

func (d *document) content(l *line) string { return d.text[l.start:l.end] }

// isRule recognises a line such as "-----".
func isRule(s string) bool {
	first, size := utf8.DecodeRuneInString(s)
	return len(s) >= 3*size && !unicode.IsLetter(first) && !isDigit(first) && strings.Trim(s, s[:size]) == ""
}

// isHeading recognises "【原因】", "＜対策＞", "# Cause" and a line that introduces a list with a colon.
func isHeading(s string) bool {
	first, last := narrow(firstRune(s)), narrow(lastRune(s))
	switch {
	case last == ':':
		return !isDigit(lastRune(strings.TrimRight(s, ":：")))
	case first == '#':
		return strings.HasPrefix(strings.TrimLeft(s, "#"), " ")
	case first == '<':
		return last == '>'
	}
	return strings.ContainsRune("【[〔〈《", first) && last == closerOf(first)
}

const longestAside = 40

// endsInAside recognises a bracketed note that follows a full stop or fills the line: "。（図1参照）".
func endsInAside(s string) bool {
	if narrow(lastRune(s)) != ')' {
		return false
	}
	inside := suffix(s, longestAside, func(char rune) bool { return narrow(char) != '(' })
	before, found := strings.CutSuffix(s[:len(s)-len(inside)], "（")
	if !found {
		before, found = strings.CutSuffix(before, "(")
	}
	before = strings.TrimRightFunc(before, isSpace)
	return found && (before == "" || isTerminator(lastRune(before)))
}
