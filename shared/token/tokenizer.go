package token

import (
	"slices"
	"unicode/utf8"
)

// Tokenizer turns text into ids. It is safe for concurrent use.
type Tokenizer struct {
	rules
	size       int
	normaliser normaliser
	dictionary *dictionary // MeCab's, or nil

	pieces     trie
	scores     []float64 // Unigram: by id
	continuing int32     // WordPiece: the node below which the continuing pieces lie, or missing

	addedAsTyped, addedNormalised trie
}

// encoding is the state of one call to Encode.
type encoding struct {
	*Tokenizer
	ids   []int32
	chars []rune     // Unigram: the word in hand
	paths []bestPath // Unigram: its lattice
}

// Size is the number of ids.
func (t *Tokenizer) Size() int { return t.size }

// Encode appends the ids of all of text to dst, without special tokens. A byte that is not UTF-8
// reads as U+FFFD.
func (t *Tokenizer) Encode(dst []int32, text string) []int32 {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	e := encoding{Tokenizer: t, ids: dst}
	e.aroundAdded(&t.addedAsTyped, text, func(typed string, opensText bool) {
		e.aroundAdded(&t.addedNormalised, t.normaliser.apply(typed), func(part string, opensTyped bool) {
			e.encodeWords(part, opensText && opensTyped)
		})
	})
	return e.ids
}

// aroundAdded emits the added tokens in text and hands what lies between them to encode.
func (e *encoding) aroundAdded(added *trie, text string, encode func(part string, first bool)) {
	start := 0
	if !added.empty() {
		for at := range text {
			if at < start {
				continue
			}
			if id, length := added.longest(root, text[at:]); id != missing {
				if at > start {
					encode(text[start:at], start == 0)
				}
				e.ids = append(e.ids, id)
				start = at + length
			}
		}
	}
	if start < len(text) {
		encode(text[start:], start == 0)
	}
}

// Windows cuts the ids of text into the fewest windows of at most size ids, special tokens included,
// whose lengths differ by one at most. An empty text gives one window of special tokens. A size
// that leaves no room for text is raised until it holds one id.
func (t *Tokenizer) Windows(text string, size int) [][]int32 {
	ids := t.Encode(make([]int32, 0, len(text)/4+8), text)
	room := max(size-len(t.before)-len(t.after), 1)
	windows := make([][]int32, 1+max(len(ids)-1, 0)/room)
	for i := range windows {
		left := len(windows) - i
		n := (len(ids) + left - 1) / left
		windows[i], ids = slices.Concat(t.before, ids[:n], t.after), ids[n:]
	}
	return windows
}
