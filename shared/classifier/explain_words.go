package classifier

import "unicode"

// span is a range, from start up to but not including end.
type span struct{ start, end int }

type script int

const (
	noScript script = iota // spaces, punctuation and symbols
	kanji
	hiragana
	katakana
	alphanumeric
)

// longestKanjiRun cuts up text that is all kanji, as Chinese and terse logs are.
const longestKanjiRun = 6

// findWords needs no dictionary: a word is a run of one script, with the hiragana that follow it.
// In Japanese that is a content word with its endings and particles.
func findWords(text string) []span {
	var words []span
	previous, run := noScript, 0
	for offset, r := range text {
		current := scriptOf(r, previous)
		continues := current == previous && (current != kanji || run < longestKanjiRun) ||
			current == hiragana && previous != noScript
		if !continues {
			if previous != noScript {
				words[len(words)-1].end = offset
			}
			if current != noScript {
				words = append(words, span{offset, len(text)})
			}
			run = 0
		}
		previous = current
		run++
	}
	return words
}

func scriptOf(r rune, previous script) script {
	switch {
	case unicode.Is(unicode.Han, r):
		return kanji
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r):
		return katakana
	case unicode.In(r, unicode.Mark, unicode.Lm): // accents, voicing marks and ー
		return previous
	case unicode.In(r, unicode.Letter, unicode.Number):
		return alphanumeric
	}
	return noScript
}

// joinInto joins neighbouring words until at most limit phrases remain.
func joinInto(limit int, words []span) []span {
	if len(words) <= limit {
		return words
	}
	phrases := make([]span, limit)
	for i := range phrases {
		phrases[i] = span{words[i*len(words)/limit].start, words[(i+1)*len(words)/limit-1].end}
	}
	return phrases
}
