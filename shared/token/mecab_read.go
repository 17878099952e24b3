//go:build !engine || mecab

package token

import "encoding/binary"

// dictionary is an ipadic.Dictionary, loaded.
type dictionary struct {
	words    trie // of places in lists
	lists    [][]reading
	contexts int
	links    []int16
	classes  []characterClass
	classOf  []uint8
}

type reading struct{ context, cost int16 }

type characterClass struct {
	kinds, longest int
	always, whole  bool
	entries        []reading
}

// dictionary undoes writer.dictionary. The result is only usable if r is not damaged.
func (r *reader) dictionary() (*dictionary, error) {
	r.text() // the notice
	d := &dictionary{contexts: r.below(1 << 15)}
	size := 2 * d.contexts * d.contexts
	if size == 0 || size > len(r.data)-r.at {
		return nil, errDamaged
	}
	links := r.take(size)
	d.links = make([]int16, size/2)
	for i := range d.links {
		d.links[i] = int16(binary.LittleEndian.Uint16(links[2*i:]))
	}

	d.classes = make([]characterClass, r.below(256))
	for i := range d.classes {
		d.classes[i] = characterClass{r.below(1 << 16), r.below(longestRun), r.flag(), r.flag(), r.readings(d.contexts)}
	}
	for len(d.classOf) < basicPlane && !r.damaged {
		class := uint8(r.below(len(d.classes)))
		for range 1 + r.below(basicPlane-len(d.classOf)) {
			d.classOf = append(d.classOf, class)
		}
	}

	d.lists = make([][]reading, r.count())
	for i := 0; i < len(d.lists) && !r.damaged; i++ {
		d.lists[i] = r.readings(d.contexts)
	}
	d.words = r.trie(len(d.lists))
	return d, nil
}

// readings are never none, so that every text has a path.
func (r *reader) readings(contexts int) []reading {
	list := make([]reading, 1+r.below(64))
	for i := range list {
		list[i] = reading{int16(r.below(contexts)), int16(binary.LittleEndian.Uint16(r.take(2)))}
	}
	return list
}
