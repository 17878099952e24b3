package lexical

import (
	"math/rand/v2"
	"slices"
)

const (
	// ridge is 1/(2C), for the SVM's cost C.
	ridge = 1.0
	// A round reads every row once, then only the support vectors until they settle.
	rounds, maxPasses = 2, 10
	settled           = 0.1
	// slack spares the many rows that lie almost on the margin from becoming support vectors.
	slack = 0.01
)

// solver fits an SVM with squared hinge loss by coordinate descent on its dual (Hsieh and others,
// 2008). The bias is fixed at -1, so that a text without evidence has the margin 0.
type solver struct {
	*matrix
	w             *dense
	alphas, signs []float32 // (rows)
	active        []int32
}

func newSolver(m *matrix) *solver {
	return &solver{matrix: m, w: new(dense), alphas: make([]float32, len(m.rows)), signs: make([]float32, len(m.rows))}
}

// solve returns the weights, (columns), which are valid until the next call. The penalty is on
// their distance from start.
func (s *solver) solve(positives []int, start []weight) []float32 {
	w := s.w[:len(s.grams)]
	clear(w)
	for _, s := range start {
		w[s.column] = s.value
	}
	for i := range s.rows {
		s.alphas[i], s.signs[i] = 0, -1
	}
	for _, i := range positives {
		s.signs[i] = 1
		s.step(int32(i)) // until w has some, no negative row would stand out
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range rounds {
		s.active = s.active[:0]
		for i := range s.rows {
			s.active = append(s.active, int32(i))
		}
		for pass, worst := 0, float32(settled); pass < maxPasses && worst >= settled; pass++ {
			random.Shuffle(len(s.active), func(a, b int) { s.active[a], s.active[b] = s.active[b], s.active[a] })
			worst = 0
			for _, i := range s.active {
				worst = max(worst, s.step(i))
			}
			s.active = slices.DeleteFunc(s.active, func(i int32) bool { return s.alphas[i] == 0 })
		}
	}
	return w
}

// step sets one row's alpha to its best, and returns how steep its gradient was.
func (s *solver) step(i int32) float32 {
	row, alpha, sign := &s.rows[i], s.alphas[i], s.signs[i]
	gradient := sign*(row.dot(s.w)-1) - 1 + ridge*alpha
	if alpha == 0 && gradient > -slack {
		return 0
	}
	s.alphas[i] = max(0, alpha-gradient/(row.squared+ridge))
	row.addTo(s.w, sign*(s.alphas[i]-alpha))
	return max(gradient, -gradient)
}
