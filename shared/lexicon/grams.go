package lexicon

import (
	"math"
	"math/bits"
	"slices"
	"unicode"
)

// class says what a character is a part of.
type class uint8

const (
	space class = iota
	symbol
	unspaced // a letter of a script that does not mark its words
	letter
	digit
)

// joins reports whether neighbours of these classes belong to one atom: a word, a number, or else
// a single character.
func joins(a, b class) bool { return a == b && a >= letter }

// fold returns a character's lower case and class.
func fold(r rune) (rune, class) {
	switch {
	case 'a' <= r && r <= 'z':
		return r, letter
	case 'ぁ' <= r && r <= 'ヺ', 0x4E00 <= r && r <= 0x9FFF:
		return r, unspaced
	case unicode.IsSpace(r):
		return r, space
	case unicode.IsDigit(r):
		return r, digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return r, symbol
	case r >= 0x2E80, 0x0E00 <= r && r < 0x10A0, 0x1780 <= r && r < 0x1800: // East Asia; Thai to Myanmar; Khmer
		return r, unspaced
	}
	return unicode.ToLower(r), letter
}

// The hashes of the empty string, and of the atoms and marks that have no spelling.
const (
	blankHash uint64 = 0xCBF29CE484222325 + iota
	numberHash
	endHash
	stemHash
)

func extend(hash, with uint64) uint64 { return bits.RotateLeft64((hash^with)*0x9E3779B97F4A7C15, 32) }

const (
	// An n-gram holds two words, three characters, or a word and two characters.
	wordLength, characterLength, gramLength = 3, 2, 7
	// stemLetters of a word also count on their own, which joins its inflections.
	stemLetters = 4
	// minorMass is the mass of any n-gram but a single word or stem, which have 1.
	minorMass = 0.25
)

// Grams calls yield for each n-gram of a normalised text. The hashes are a part of the file format.
func Grams(text string, lead bool, yield func(key uint32, mass float32)) {
	g := joiner{lead: lead, yield: yield}
	hash, stem, letters, previous := blankHash, blankHash, 0, space
	finish := func() {
		switch previous {
		case space:
		case digit:
			g.add(numberHash, wordLength)
		case letter:
			if letters >= stemLetters {
				g.emit(extend(stem, stemHash), 1)
			}
			g.add(hash, wordLength)
		default:
			g.add(hash, characterLength)
		}
	}
	for _, r := range text {
		r, current := fold(r)
		if !joins(previous, current) {
			finish()
			hash, letters = blankHash, 0
		}
		hash, previous = extend(hash, uint64(r)), current
		if letters++; letters == stemLetters {
			stem = hash
		}
	}
	finish()
	g.add(endHash, characterLength) // a Japanese sentence shows its role at its end
}

// joiner turns atoms into n-grams.
type joiner struct {
	lead  bool
	yield func(key uint32, mass float32)
	atoms int
	last  [3]struct { // the n-grams of one to three atoms that end at the last one
		hash   uint64
		length int
	}
}

func (g *joiner) add(atom uint64, length int) {
	for n := min(g.atoms, len(g.last)-1); n > 0; n-- {
		gram := &g.last[n]
		gram.hash, gram.length = extend(extend(g.last[n-1].hash, 0), atom), g.last[n-1].length+length
		if gram.length <= gramLength {
			g.emit(gram.hash, minorMass)
		}
	}
	g.last[0].hash, g.last[0].length = atom, length
	if length == wordLength {
		g.emit(atom, 1)
	} else {
		g.emit(atom, minorMass)
	}
	g.atoms++
}

func (g *joiner) emit(hash uint64, mass float32) {
	if g.lead {
		boost := 1 + 20/float32(10+g.atoms)
		mass *= boost * boost
	}
	g.yield(uint32(hash), mass)
}

// Vocabulary numbers n-grams.
type Vocabulary struct {
	lead bool
	keys []uint32
	// starts[b] is the first key whose top bits reach b. Hashes spread evenly, so few lie between two.
	starts []uint32
	shift  int
}

// NewVocabulary takes ascending keys.
func NewVocabulary(keys []uint32, lead bool) *Vocabulary {
	shift := 32 - bits.Len(uint(len(keys)/2))
	v := &Vocabulary{lead, keys, make([]uint32, 1<<(32-shift)+1), shift}
	for _, key := range keys {
		v.starts[key>>shift+1]++
	}
	for b := range v.starts[1:] {
		v.starts[b+1] += v.starts[b]
	}
	return v
}

// Counter is the scratch memory with which one goroutine turns texts into vectors.
type Counter struct {
	*Vocabulary
	masses []float32 // (n-grams)
	found  []int32
}

// NewCounter returns a counter of v's n-grams.
func (v *Vocabulary) NewCounter() *Counter {
	return &Counter{Vocabulary: v, masses: make([]float32, len(v.keys))}
}

// Count calls yield once for each known n-gram of a normalised text, with the square root of its
// share of the text's mass. Unknown n-grams have their share too, so pruning changes no other value.
func (c *Counter) Count(text string, yield func(gram int, value float32)) {
	total := 0.0
	c.found = c.found[:0]
	Grams(text, c.lead, func(key uint32, mass float32) {
		total += float64(mass)
		start, end := c.starts[key>>c.shift], c.starts[key>>c.shift+1]
		if at, known := slices.BinarySearch(c.keys[start:end], key); known {
			gram := int32(start) + int32(at)
			if c.masses[gram] == 0 {
				c.found = append(c.found, gram)
			}
			c.masses[gram] += mass
		}
	})
	for _, gram := range c.found {
		yield(int(gram), float32(math.Sqrt(float64(c.masses[gram])/total)))
		c.masses[gram] = 0
	}
}
