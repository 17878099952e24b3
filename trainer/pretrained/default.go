package pretrained

import (
	"slices"
	"strings"
	"unicode"
)

// The default encoders. docs/training.md compares the candidates.
const (
	Multilingual = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
	English      = "sentence-transformers/all-MiniLM-L6-v2"
)

// englishMarkers make up a tenth or more of English prose, and are no words in its neighbours.
var englishMarkers = []string{"the", "and", "of", "to", "with", "that", "from", "this", "were", "it", "by", "not"}

// Default picks an encoder for these texts. The English one strips accents, and with them Japanese
// voicing marks, so it is chosen only where all the text is plainly English.
func Default(texts []string) (name, language string) {
	words, markers, foreign := 0, 0, false
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) }) {
				return Multilingual, "Japanese"
			}
			// English borrows Greek letters and signs such as µ for units.
			foreign = foreign || strings.ContainsFunc(word, func(r rune) bool { return !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Common) })
			words++
			if slices.Contains(englishMarkers, strings.ToLower(word)) {
				markers++
			}
		}
	}
	if foreign || markers*25 < words {
		return Multilingual, "not plainly English"
	}
	return English, "English"
}
