// Package token turns text into the ids that a pretrained encoder expects.
//
// It implements WordPiece, alone or after MeCab, and Unigram. It gives the same ids as Hugging Face,
// except that text which spells a special token stays text. The trainer parses a Spec, prunes it and
// stores its binary form in the model file; training and inference both Load that form.
//
// The build tag "engine" leaves out the parsers of Hugging Face's files: merely importing
// encoding/json adds to the WebAssembly download. It also leaves out MeCab, unless the tag "mecab"
// is set too.
package token

import "slices"

// Piece is one entry of a vocabulary.
type Piece struct {
	Text     string
	Score    float64 // log probability in Unigram, zero in WordPiece
	Required bool    // a special, unknown or byte-fallback piece, which every subset must keep
}

// Spec describes a tokenizer whose vocabulary can still be pruned.
type Spec struct {
	rules
	entries          []entry // index = id
	storedDictionary []byte  // MeCab's, in its binary form
}

// entry is a piece together with the ways in which text can reach it. A special piece has none.
type entry struct {
	Piece
	inModel bool
	added   addedStage
}

// addedStage says when an added token is cut out of the text, ahead of the model.
type addedStage uint8

const (
	notAdded addedStage = iota
	addedAsTyped
	addedAfterNormalising
)

// rules is all of a tokenizer but its vocabulary.
type rules struct {
	steps []step
	words wordRule

	model        modelKind
	continuation string  // WordPiece: marks a piece that goes on with a word
	longestWord  int     // WordPiece: a word of more characters is unknown
	unknownScore float64 // Unigram: fixed by the full vocabulary, so that pruning does not move it

	unknown       int32
	bytes         []int32 // Unigram: the id of each byte, or empty without byte fallback
	before, after []int32 // the special tokens around a window
}

type modelKind uint8

const (
	wordPiece modelKind = iota
	unigram
)

// missing stands for an id that does not exist.
const missing = -1

// Pieces lists the vocabulary; a piece's index is its id.
func (s *Spec) Pieces() []Piece {
	pieces := make([]Piece, len(s.entries))
	for id, e := range s.entries {
		pieces[id] = e.Piece
	}
	return pieces
}

// Subset keeps the pieces with these ascending ids and renumbers them from 0. A text whose pieces
// are all kept is cut as before. MarshalBinary refuses a subset that lacks a piece it must emit.
func (s *Spec) Subset(ids []int32) *Spec {
	renumber := func(old ...int32) []int32 {
		fresh := make([]int32, len(old))
		for i, id := range old {
			fresh[i] = missing
			if at, kept := slices.BinarySearch(ids, id); kept {
				fresh[i] = int32(at)
			}
		}
		return fresh
	}
	subset := &Spec{rules: s.rules, storedDictionary: s.storedDictionary, entries: make([]entry, len(ids))}
	for i, id := range ids {
		subset.entries[i] = s.entries[id]
	}
	subset.unknown = renumber(s.unknown)[0]
	subset.bytes = renumber(s.bytes...)
	subset.before = renumber(s.before...)
	subset.after = renumber(s.after...)
	return subset
}

// fixedIDs lists the ids that the rules emit without looking them up.
func (r *rules) fixedIDs() []int32 {
	return slices.Concat([]int32{r.unknown}, r.bytes, r.before, r.after)
}
