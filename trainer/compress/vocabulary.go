package compress

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"shiwake/shared/token"
)

const (
	// A script that has this share of the letters is one of the data's own, and keeps all its pieces.
	mainScriptShare = 0.2
	// A script with a smaller share keeps only its likeliest pieces, as do Latin and symbols. Below
	// minorScriptShare its letters are signs, like α, and need no pieces.
	minorScriptShare  = 0.002
	minorScriptPieces = 4000
)

// Vocabulary returns the ids worth keeping for text like this: the pieces of its languages, whether
// or not the texts use them, every piece that they do use, and every single character, so that
// whatever the whole vocabulary could encode still encodes.
func Vocabulary(pieces []token.Piece, whole *token.Tokenizer, texts []string, inJapanese bool) []int32 {
	keep := make([]bool, len(pieces))
	var ids []int32
	for _, text := range texts {
		ids = whole.Encode(ids[:0], text)
		for _, id := range ids {
			keep[id] = true
		}
	}

	scripts := scriptNames{}
	quota := scripts.quotas(texts, len(pieces))
	likeliest := make([]int, len(pieces))
	for id := range likeliest {
		likeliest[id] = id
	}
	// WordPiece has no scores, and lists frequent pieces first.
	slices.SortStableFunc(likeliest, func(a, b int) int { return cmp.Compare(pieces[b].Score, pieces[a].Score) })
	for _, id := range likeliest {
		text := strings.TrimPrefix(strings.TrimPrefix(pieces[id].Text, "##"), "▁")
		if pieces[id].Required || utf8.RuneCountInString(text) <= 1 {
			keep[id] = true
		} else if script := scripts.ofPiece(text); quota[script] > 0 && (!inJapanese || !isChinese(text)) {
			quota[script]--
			keep[id] = true
		}
	}

	ids = ids[:0]
	for id, kept := range keep {
		if kept {
			ids = append(ids, int32(id))
		}
	}
	return ids
}

// isChinese reports whether a piece has an ideograph that Japan's standard character set lacks.
func isChinese(piece string) bool {
	return strings.ContainsFunc(piece, func(r rune) bool {
		if !unicode.Is(unicode.Han, r) {
			return false
		}
		_, err := japanese.ShiftJIS.NewEncoder().String(string(r))
		return err != nil
	})
}

// scriptNames remembers each character's script, since looking one up tries every script.
type scriptNames map[rune]string

const symbols = "Common"

func (known scriptNames) of(r rune) string {
	if name, ok := known[r]; ok {
		return name
	}
	known[r] = symbols
	for name, script := range unicode.Scripts {
		if name != "Inherited" && unicode.Is(script, r) {
			known[r] = name
		}
	}
	if known[r] == "Hiragana" || known[r] == "Katakana" {
		known[r] = "Han" // Japanese words mix the three
	}
	return known[r]
}

func (known scriptNames) ofPiece(text string) string {
	for _, r := range text {
		if script := known.of(r); script != symbols {
			return script
		}
	}
	return symbols
}

// quotas says how many pieces each script may keep.
func (known scriptNames) quotas(texts []string, all int) map[string]int {
	letters, total := map[string]float64{"Latin": 0, symbols: 0}, 0.0
	for _, text := range texts {
		for _, r := range text {
			if unicode.IsLetter(r) {
				letters[known.of(r)]++
				total++
			}
		}
	}
	quota := map[string]int{}
	hasOwnScript := false
	for script, n := range letters {
		if script == "Latin" || script == symbols || n >= minorScriptShare*total {
			quota[script] = minorScriptPieces
		}
		if script != "Latin" && n >= mainScriptShare*total {
			quota[script], hasOwnScript = all, true
		}
	}
	// Beside another script, Latin letters spell names and terms, not fifty languages.
	if !hasOwnScript {
		quota["Latin"] = all
	}
	return quota
}
