package place

import (
	"iter"
	"slices"
)

// Reports yields the range of each report among rows: consecutive rows with the same doc, if not empty.
func Reports(docs []string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from, to := 0, 1; from < len(docs); from, to = to, to+1 {
			for to < len(docs) && docs[to] == docs[from] {
				to++
			}
			if docs[from] != "" && !yield(from, to) {
				return
			}
		}
	}
}

// CountRows is Count for the reports among rows, each given by its labels and its doc.
func CountRows(gold [][]int, docs []string, labels int) Table {
	var reports [][][]int
	for from, to := range Reports(docs) {
		reports = append(reports, gold[from:to])
	}
	return Count(reports, labels)
}

// Placed returns a copy of the rows' scores, after Apply for each report among them.
func (t Table) Placed(scores [][]float32, docs []string) [][]float32 {
	placed := make([][]float32, len(scores))
	for i, row := range scores {
		placed[i] = slices.Clone(row)
	}
	for from, to := range Reports(docs) {
		t.Apply(placed[from:to])
	}
	return placed
}
