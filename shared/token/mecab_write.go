//go:build !engine

package token

import (
	"encoding/binary"
	"maps"
	"slices"
	"sync"

	"shiwake/shared/ipadic"
)

// stored is not a sync.OnceValue, which would link the 12 MB dictionary into every program that classifies.
var stored struct {
	sync.Once
	writer
}

func storedIPADIC() []byte {
	stored.Do(func() { stored.dictionary(ipadic.Read(), ipadic.Notice) })
	return stored.writer
}

func (w *writer) dictionary(d *ipadic.Dictionary, notice string) {
	w.text(notice)
	w.number(d.Contexts)
	for _, cost := range d.Links {
		w.cost(cost)
	}

	w.number(len(d.Classes))
	for _, class := range d.Classes {
		w.number(int(class.Kinds))
		w.number(class.Longest)
		w.flag(class.Always)
		w.flag(class.Whole)
		w.readings(class.Entries)
	}
	for rest := d.ClassOf; len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run] == rest[0] {
			run++
		}
		w.number(int(rest[0]))
		w.number(run - 1)
		rest = rest[run:]
	}

	// Most words share their readings with others.
	var lists writer
	places, words := map[string]int32{}, make(map[string]int32, len(d.Words))
	for _, word := range slices.Sorted(maps.Keys(d.Words)) {
		var list writer
		list.readings(d.Words[word])
		if _, known := places[string(list)]; !known {
			places[string(list)] = int32(len(places))
			lists = append(lists, list...)
		}
		words[word] = places[string(list)]
	}
	w.number(len(places))
	*w = append(*w, lists...)
	w.trie(words)
}

func (w *writer) readings(entries []ipadic.Entry) {
	w.number(len(entries) - 1)
	for _, e := range entries {
		w.number(int(e.Context))
		w.cost(e.Cost)
	}
}

func (w *writer) cost(cost int16) { *w = binary.LittleEndian.AppendUint16(*w, uint16(cost)) }
