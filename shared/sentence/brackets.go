package sentence

import (
	"slices"
	"unicode/utf8"
)

// A bracket that is left open must not swallow the rest of a report, so a pair has limits.
const (
	longestGroup = 900 // bytes: 300 Japanese characters
	deepestGroup = 8
)

// closerOf returns the bracket that closes char, in its narrow form, or zero.
func closerOf(char rune) rune {
	switch narrow(char) {
	case '(':
		return ')'
	case '[':
		return ']'
	case '「', '｢':
		return '」'
	case '『':
		return '』'
	case '【':
		return '】'
	case '〔':
		return '〕'
	case '〈':
		return '〉'
	case '《':
		return '》'
	case '“':
		return '”'
	case '"':
		return '"'
	}
	return 0
}

func isCloser(char rune) bool {
	switch narrow(char) {
	case ')', ']', '」', '｣', '』', '】', '〕', '〉', '》', '”', '"', '’', '\'':
		return true
	}
	return false
}

// bracketGroups finds the outermost pairs of brackets in a block. Those without a partner are ignored.
func (d *document) bracketGroups(lines []line) []Span {
	type opening struct {
		at     int
		closer rune
	}
	var groups []Span
	open := make([]opening, 0, deepestGroup)
	for _, l := range lines {
		start := l.start
		if l.marker == numbered { // "1)" closes nothing
			_, length := listMarker(d.text[l.start:l.end])
			start += length
		}
		for offset, char := range d.text[start:l.end] {
			at, closer := start+offset, closerOf(char)
			if isCloser(char) {
				wanted := narrow(char)
				if char == '｣' {
					wanted = '」'
				}
				partner := len(open) - 1
				for partner >= 0 && open[partner].closer != wanted {
					partner--
				}
				if partner >= 0 && at-open[partner].at <= longestGroup {
					group := Span{open[partner].at, at + utf8.RuneLen(char)}
					for len(groups) > 0 && groups[len(groups)-1].Start > group.Start {
						groups = groups[:len(groups)-1]
					}
					groups, open = append(groups, group), open[:partner]
					continue
				}
			}
			if closer == 0 || closer == '"' && !mayOpenQuote(d.text[:at]) {
				continue
			}
			if len(open) == deepestGroup {
				open = slices.Delete(open, 0, 1)
			}
			open = append(open, opening{at, closer})
		}
	}
	return groups
}

// mayOpenQuote rules out the inch mark, and a closing quote that has no partner.
func mayOpenQuote(before string) bool {
	previous := lastRune(before)
	return !isDigit(previous) && !isLatin(previous) && previous != '.' && previous != ','
}
