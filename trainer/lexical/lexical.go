// Package lexical trains the weights of a model's lexicon: one linear SVM for each label, over hashed
// n-grams. The same rows give the same table on any number of cores.
package lexical

import (
	"runtime"
	"sync"
	"sync/atomic"

	"shiwake/shared/labelled"
	"shiwake/shared/lexicon"
	"shiwake/shared/modelfile"
	"shiwake/shared/table"
)

// Beyond this size, more weights no longer pay.
const (
	baseBytes     = 80_000
	bytesPerLabel = 5_000
)

// Train returns a table of at most maxBytes, which is empty if nothing fits. Its gains are zero
// until decide.Fit sets them.
func Train(labels []string, rows []table.Row, maxBytes int) lexicon.Table {
	t := lexicon.Table{
		Lead:   labelled.Unit(rows) == modelfile.Document,
		Scales: make([]float32, len(labels)), Gains: make([]float32, len(labels)*lexicon.Kinds),
	}
	room := min(maxBytes, baseBytes+bytesPerLabel*len(labels)) - t.Bytes()
	if room < 0 || len(labels) > lexicon.MaxLabels {
		return lexicon.Table{}
	}
	numbers, positives := labelled.NewLabels(labels), make([][]int, len(labels))
	for i, row := range rows {
		for _, label := range numbers.Numbers(row.Labels) {
			positives[label] = append(positives[label], i)
		}
	}
	m, weights := newMatrix(labelled.Texts(rows), t.Lead), make([][]weight, len(labels))
	spread(len(labels), func() func(int) {
		s := newSolver(m)
		return func(label int) { weights[label] = strongest(s.solve(positives[label]), label) }
	})
	fill(&t, m, prune(weights, len(m.grams), room))
	return t
}

// spread does jobs 0…n-1 on all cores. Each core gets its own worker, with its own scratch memory.
func spread(n int, newWorker func() func(job int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			work := newWorker()
			for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
				work(job)
			}
		})
	}
	workers.Wait()
}
