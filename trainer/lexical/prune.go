package lexical

import (
	"cmp"
	"math"
	"slices"

	"shiwake/shared/lexicon"
)

const (
	// A label offers the table at most so many weights, and none that is fainter.
	mostWeights = 10_000
	faintest    = 0.002
)

type weight struct {
	column, label int32
	value         float32
}

func magnitude(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func strongerFirst(a, b weight) int {
	if x, y := magnitude(a.value), magnitude(b.value); x != y {
		return cmp.Compare(y, x)
	}
	return cmp.Or(cmp.Compare(a.column, b.column), cmp.Compare(a.label, b.label))
}

// strongest returns the weights that a label offers. It raises the bar instead of sorting them all.
func strongest(w []float32, label int) (kept []weight) {
	bar := float32(faintest)
	for column, value := range w {
		if magnitude(value) < bar {
			continue
		}
		kept = append(kept, weight{int32(column), int32(label), value})
		for len(kept) > mostWeights {
			bar *= 1.1
			kept = slices.DeleteFunc(kept, func(k weight) bool { return magnitude(k.value) < bar })
		}
	}
	return kept
}

// prune returns the strongest weights, of whichever label, that fit in room bytes.
func prune(offered [][]weight, columns, room int) []weight {
	all, used := slices.Concat(offered...), make([]bool, columns)
	slices.SortFunc(all, strongerFirst)
	for i, w := range all {
		if room -= lexicon.WeightBytes; !used[w.column] {
			used[w.column], room = true, room-lexicon.KeyBytes
		}
		if room < 0 {
			return all[:i]
		}
	}
	return all
}

// fill rounds the weights into t, with each n-gram's IDF folded in.
func fill(t *lexicon.Table, m *matrix, weights []weight) {
	for i := range weights {
		w := &weights[i]
		w.value *= m.grams[w.column].factor
		t.Scales[w.label] = max(t.Scales[w.label], magnitude(w.value)/math.MaxInt8)
	}
	place := func(w weight) uint64 { return uint64(m.grams[w.column].key)<<32 | uint64(w.label) }
	slices.SortFunc(weights, func(a, b weight) int { return cmp.Compare(place(a), place(b)) })
	for _, w := range weights {
		if rounded := int8(math.Round(float64(w.value / t.Scales[w.label]))); rounded != 0 {
			t.Append(m.grams[w.column].key, int(w.label), rounded)
		}
	}
}
