package token

import (
	"errors"
	"math"
	"slices"
)

// formatVersion is the first number of the binary form. The rest follows in the order of MarshalBinary.
const formatVersion = 1

// maxPieces is far above any published vocabulary.
const maxPieces = 1 << 22

// ErrNoMeCab is Load's error for a tokenizer that NeedsMeCab, in a WebAssembly engine built without it.
var ErrNoMeCab = errors.New("this model cuts words with MeCab, which only engine-mecab.wasm has")

var (
	errDamaged = errors.New("the tokenizer is damaged")
	errVersion = errors.New("the tokenizer was written by another version of Shiwake")
)

// MarshalBinary returns the compact form that Load reads. Equal specs give equal bytes.
func (s *Spec) MarshalBinary() ([]byte, error) {
	if slices.Contains(s.fixedIDs(), missing) {
		return nil, errors.New("the pruned vocabulary lacks a required piece")
	}
	var w writer
	w.number(formatVersion)
	w.number(len(s.entries))
	w.rules(&s.rules)
	if s.model == unigram {
		w.number(len(s.entries))
		for _, e := range s.entries {
			w.score(e.Score)
		}
	}

	// An added token that is sought in normalised text is itself normalised first.
	normalise, err := newNormaliser(s.steps)
	if err != nil {
		return nil, err
	}
	pieces, asTyped, normalised := make(map[string]int32, len(s.entries)), map[string]int32{}, map[string]int32{}
	for id, e := range s.entries {
		if e.inModel {
			pieces[e.Text] = int32(id)
		}
		switch e.added {
		case addedAsTyped:
			asTyped[e.Text] = int32(id)
		case addedAfterNormalising:
			normalised[normalise.apply(e.Text)] = int32(id)
		}
	}
	for _, values := range []map[string]int32{pieces, asTyped, normalised} {
		delete(values, "")
		w.trie(values)
	}
	return append(w, s.storedDictionary...), nil
}

// NeedsMeCab says whether a binary form holds MeCab's dictionary, which the ordinary engine cannot Load.
func NeedsMeCab(binary []byte) bool {
	r := &reader{data: binary}
	return r.varint() == formatVersion && r.rules(r.below(maxPieces+1)).words.split == splitWithMeCab
}

// Load reads what MarshalBinary wrote, in one pass. It keeps no reference to binary.
func Load(binary []byte) (*Tokenizer, error) {
	r := &reader{data: binary}
	if r.varint() != formatVersion && !r.damaged {
		return nil, errVersion
	}
	t := &Tokenizer{size: r.below(maxPieces + 1)}
	t.rules = r.rules(t.size)
	if t.model == unigram {
		t.scores = make([]float64, r.count())
		for id := range t.scores {
			t.scores[id] = r.score()
		}
		if len(t.scores) != t.size {
			r.fail()
		}
	}
	t.pieces, t.addedAsTyped, t.addedNormalised = r.trie(t.size), r.trie(t.size), r.trie(t.size)
	var err error
	if t.words.split == splitWithMeCab {
		if t.dictionary, err = r.dictionary(); err != nil {
			return nil, err
		}
	}
	if r.damaged || r.at != len(binary) {
		return nil, errDamaged
	}

	if t.normaliser, err = newNormaliser(t.steps); err != nil {
		return nil, err
	}
	t.steps = nil
	t.continuing = t.continuationNode()
	return t, nil
}

func (w *writer) rules(r *rules) {
	w.number(len(r.steps))
	for _, s := range r.steps {
		w.number(int(s.kind))
		w.text(s.pattern)
		w.text(s.content)
	}
	w.number(int(r.words.split))
	w.number(int(r.words.mark))
	w.number(int(r.words.prepend))
	w.flag(r.words.splitAtMark)
	w.number(int(r.model))
	w.text(r.continuation)
	w.number(r.longestWord)
	w.score(r.unknownScore)
	w.number(int(r.unknown))
	w.ids(r.bytes)
	w.ids(r.before)
	w.ids(r.after)
}

func (r *reader) rules(size int) rules {
	steps := make([]step, r.count())
	for i := range steps {
		steps[i] = step{stepKind(r.below(int(stepKinds))), r.text(), r.text()}
	}
	read := rules{
		steps: steps,
		words: wordRule{
			split:       splitKind(r.below(int(splitKinds))),
			mark:        rune(r.below(basicPlane)),
			prepend:     prependScheme(r.below(int(prependSchemes))),
			splitAtMark: r.flag(),
		},
		model:        modelKind(r.below(int(unigram) + 1)),
		continuation: r.text(),
		longestWord:  r.below(math.MaxInt32),
		unknownScore: r.score(),
		unknown:      int32(r.below(size)),
		bytes:        r.ids(size),
		before:       r.ids(size),
		after:        r.ids(size),
	}
	if n := len(read.bytes); n != 0 && n != 256 {
		r.fail()
	}
	return read
}
