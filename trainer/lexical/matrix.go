package lexical

import (
	"cmp"
	"math"
	"slices"

	"shiwake/shared/cores"
	"shiwake/shared/lexicon"
	"shiwake/shared/normalise"
)

const (
	// fewestRows that have an n-gram for it to be used. What one row alone says stays out of the model.
	fewestRows = 2
	// A cell holds a column's number above a value, so that long documents fit in memory and cache.
	valueBits  = 12
	maxValue   = 1<<valueBits - 1
	maxColumns = 1 << (32 - valueBits)
)

// matrix holds the rows' TF-IDF vectors, whose mean squared length is 1.
type matrix struct {
	grams []gram // (columns), the commonest first
	rows  []vector
}

type gram struct {
	key    uint32
	rows   int32
	factor float32 // from lexicon.Counter's value to the matrix's
}

type vector struct {
	cells   []uint32
	scale   float32 // of the cells' values
	squared float32 // length
}

// newMatrix has a column for each n-gram that is common in the texts, or among the known ones.
func newMatrix(texts []string, lead bool, known []uint32) *matrix {
	cores.Each(len(texts), func(i int) { texts[i] = normalise.Text(texts[i]) })
	m := &matrix{commonGrams(texts, known), make([]vector, len(texts))}
	keys := make([]uint32, len(m.grams))
	for i, g := range m.grams {
		keys[i] = g.key
		m.grams[i].factor = float32(1 + math.Log(float64(len(texts)+1)/float64(g.rows+1)))
	}
	slices.Sort(keys)
	columns := make([]uint32, len(keys))
	for column, g := range m.grams {
		at, _ := slices.BinarySearch(keys, g.key)
		columns[at] = uint32(column)
	}
	vocabulary := lexicon.NewVocabulary(keys, lead)
	cores.Spread(len(texts), func() func(int) {
		counter, cells, values := vocabulary.NewCounter(), []uint32{}, []float32{}
		return func(i int) {
			cells, values = cells[:0], values[:0]
			counter.Count(texts[i], func(at int, value float32) {
				cells, values = append(cells, columns[at]<<valueBits), append(values, value*m.grams[columns[at]].factor)
			})
			m.rows[i] = newVector(slices.Clone(cells), values)
		}
	})
	m.standardise()
	return m
}

func commonGrams(texts []string, known []uint32) (grams []gram) {
	type tally struct{ rows, lastRow int32 }
	tallies := map[uint32]tally{}
	for i, text := range texts {
		row := int32(i + 1)
		lexicon.Grams(text, false, func(key uint32, _ float32) {
			if t := tallies[key]; t.lastRow != row {
				tallies[key] = tally{t.rows + 1, row}
			}
		})
	}
	for _, key := range known {
		grams = append(grams, gram{key: key, rows: tallies[key].rows})
		delete(tallies, key)
	}
	for key, t := range tallies {
		if t.rows >= fewestRows {
			grams = append(grams, gram{key: key, rows: t.rows})
		}
	}
	slices.SortFunc(grams, func(a, b gram) int { return cmp.Or(cmp.Compare(b.rows, a.rows), cmp.Compare(a.key, b.key)) })
	return grams[:min(len(grams), maxColumns)]
}

func newVector(cells []uint32, values []float32) vector {
	if len(cells) == 0 {
		return vector{}
	}
	v := vector{cells: cells, scale: slices.Max(values) / maxValue}
	for i, value := range values {
		cells[i] |= uint32(value/v.scale + 0.5)
		v.squared += value * value
	}
	return v
}

// standardise lets one cost suit any length of text and any language.
func (m *matrix) standardise() {
	sum := 1e-9
	for _, v := range m.rows {
		sum += float64(v.squared)
	}
	factor := float32(math.Sqrt(float64(len(m.rows)) / sum))
	for i := range m.rows {
		m.rows[i].scale *= factor
		m.rows[i].squared *= factor * factor
	}
	for i := range m.grams {
		m.grams[i].factor *= factor
	}
}

// dense has room for any column, which spares the inner loops their bounds checks.
type dense = [maxColumns]float32

func (v *vector) dot(w *dense) float32 {
	term := func(cell uint32) float32 { return w[cell>>valueBits] * float32(int32(cell&maxValue)) }
	var s0, s1, s2, s3 float32
	cells := v.cells
	for ; len(cells) >= 4; cells = cells[4:] {
		s0, s1, s2, s3 = s0+term(cells[0]), s1+term(cells[1]), s2+term(cells[2]), s3+term(cells[3])
	}
	for _, cell := range cells {
		s0 += term(cell)
	}
	return (s0 + s1 + s2 + s3) * v.scale
}

func (v *vector) addTo(w *dense, times float32) {
	times *= v.scale
	for _, cell := range v.cells {
		w[cell>>valueBits] += times * float32(int32(cell&maxValue))
	}
}
