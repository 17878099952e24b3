package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// markerKind tells how surely the start of a line starts an item.
type markerKind uint8

const (
	noMarker markerKind = iota
	field               // a time, a date or "名前：", which also occur inside sentences
	bullet              // "・", "※" or "(A)", before which a hard wrap can fall
	numbered            // "1.", "(1)", "①", "■" or "【", which leave no doubt
)

// listMarker recognises the marker at the start of s. The length covers only a number, whose dot or
// bracket must not be read as punctuation.
func listMarker(s string) (kind markerKind, length int) {
	first, size := utf8.DecodeRuneInString(s)
	rest := s[size:]
	switch {
	case strings.ContainsRune("・･-*※→⇒>+–—―‐−○〇", narrow(first)):
		if isSpace(firstRune(rest)) {
			return numbered, 0
		}
		return bullet, 0
	case strings.HasPrefix(strings.TrimLeft(s, "#"), " "), '■' <= first && first <= '◯', strings.ContainsRune("•‣★☆✓✔➢➤【《", first):
		return numbered, 0
	case '①' <= first && first <= '⒛', '❶' <= first && first <= '➓':
		return numbered, 0
	}
	if kind, length := itemNumber(s); kind != noMarker {
		return kind, length
	}
	if startsWithTime(s) || startsWithLabel(s) {
		return field, 0
	}
	return noMarker, 0
}

// itemNumber recognises "1.", "1)", "(1)", "[1]", "2.1 ", "a.", "ア．", "(iv)" and "(注1)".
func itemNumber(s string) (markerKind, int) {
	rest, enclosed := s, false
	if first := narrow(firstRune(s)); first == '(' || first == '[' {
		rest, enclosed = s[utf8.RuneLen(firstRune(s)):], true
	}
	rest, note := strings.CutPrefix(rest, "注")
	kind, name := numbered, prefix(rest, 2, isDigit)
	if name == "" {
		name = prefix(rest, 4, func(char rune) bool { return strings.ContainsRune("ivx", narrow(char)) })
	}
	if name == "" {
		name = prefix(rest, 1, func(char rune) bool {
			return isLatin(char) || 'Ⅰ' <= char && char <= 'ⅻ' || strings.ContainsRune("アイウエオカキクケコロハニホヘトｱｲｳｴｵ", char)
		})
	}
	if note || isLatin(firstRune(name)) && unicode.IsUpper(firstRune(name)) {
		kind = bullet
	}
	if name == "" && !note {
		return noMarker, 0
	}
	closer, size := utf8.DecodeRuneInString(rest[len(name):])
	rest = rest[len(name)+size:]
	next := firstRune(rest)
	switch closer = narrow(closer); {
	case closer == ')', closer == ']' && enclosed:
	case closer != '.' || enclosed || note:
		return noMarker, 0
	case isDigit(next):
		section := prefix(rest, 8, func(char rune) bool { return isDigit(char) || narrow(char) == '.' })
		title := rest[len(section):]
		switch {
		case startsWithTime(rest): // "2.10時30分、"
		case isSpace(firstRune(title)) && isJapanese(firstRune(trimLeft(title))):
			rest = title
		default:
			return noMarker, 0
		}
	case isLatin(next) && isLatin(firstRune(name)), isTerminator(next): // "e.g."
		return noMarker, 0
	}
	return kind, len(s) - len(rest)
}

// startsWithTime recognises "10:20", "10時", "3/14", "3月" and "2024-03".
func startsWithTime(s string) bool {
	digits := prefix(s, 4, isDigit)
	unit, size := utf8.DecodeRuneInString(s[len(digits):])
	if digits == "" {
		return false
	}
	if unit = narrow(unit); unit == ':' || unit == '/' || unit == '-' {
		return isDigit(firstRune(s[len(digits)+size:]))
	}
	return unit == '時' || unit == '月' || unit == '年'
}

const longestLabel = 12

// startsWithLabel recognises a short name before a colon, as in a form.
func startsWithLabel(s string) bool {
	label := prefix(s, longestLabel, func(char rune) bool {
		return unicode.IsLetter(char) && !isHiragana(char) || char == 'の' || char == ' ' || char == '　'
	})
	rest := s[len(label):]
	return label != "" && narrow(firstRune(rest)) == ':' && !strings.HasPrefix(rest, "://")
}
