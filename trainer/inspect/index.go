package inspect

import (
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"shiwake/shared/cores"
	"shiwake/shared/normalise"
)

// index finds a file's rows by their normalised text. It keeps only a hash of each, which halves the
// memory; among the most rows that a file may have, two clash once in ten million files.
type index struct {
	File
	texts  []uint64       // (rows)
	first  map[uint64]int // the first row with each text
	copies map[int][]int  // the later ones, by the first
	docs   map[string]bool
}

func newIndex(file File) index {
	x := index{file, make([]uint64, len(file.Rows)), make(map[uint64]int, len(file.Rows)), map[int][]int{}, map[string]bool{}}
	cores.Each(len(file.Rows), func(i int) { x.texts[i] = xxhash.Sum64String(normalise.Text(file.Rows[i].Text)) })
	for i, row := range file.Rows {
		if first, known := x.first[x.texts[i]]; known {
			x.copies[first] = append(x.copies[first], i)
		} else {
			x.first[x.texts[i]] = i
		}
		if row.Doc != "" {
			x.docs[row.Doc] = true
		}
	}
	return x
}

func (x index) conflicts() (conflicts []Conflict) {
	for _, first := range slices.Sorted(maps.Keys(x.copies)) {
		var variants []Variant
		numbers := map[string]int{}
		for _, i := range append([]int{first}, x.copies[first]...) {
			labels := slices.Sorted(slices.Values(x.Rows[i].Labels))
			key := list(labels)
			if _, known := numbers[key]; !known {
				numbers[key], variants = len(variants), append(variants, Variant{Labels: labels})
			}
			v := &variants[numbers[key]]
			v.Lines = append(v.Lines, x.Rows[i].Line)
		}
		if len(variants) > 1 {
			conflicts = append(conflicts, Conflict{x.Rows[first].Text, variants})
		}
	}
	return conflicts
}

func (x index) overlap(other index) Overlap {
	o := Overlap{Files: [2]string{x.Name, other.Name}}
	for i, text := range other.texts {
		if _, shared := x.first[text]; shared {
			o.Lines = append(o.Lines, other.Rows[i].Line)
		}
	}
	o.Reports = slices.DeleteFunc(slices.Sorted(maps.Keys(other.docs)), func(doc string) bool { return !x.docs[doc] })
	return o
}
