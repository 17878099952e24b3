package app

import (
	"cmp"
	"slices"
)

// longestExplained bounds the wait, since explaining reads the text many times over.
const longestExplained = 32 << 10

// Explanation tells which words led to one label of the selected unit.
type Explanation struct {
	Label   int
	Words   []Word // in the order of the text
	Ready   bool
	TooLong bool
	claimed bool
}

// Strongest returns up to limit words that speak for the label, the weightiest first.
func (e *Explanation) Strongest(limit int) []Word {
	words := slices.DeleteFunc(slices.Clone(e.Words), func(w Word) bool { return w.Weight <= 0 })
	slices.SortStableFunc(words, func(a, b Word) int { return cmp.Compare(b.Weight, a.Weight) })
	return words[:min(limit, len(words))]
}

// Explain asks which words of the selected unit speak for label.
func (a *App) Explain(label int) {
	if unit := a.Unit(); unit != nil {
		a.Explanation = &Explanation{Label: label, TooLong: len(unit.Text) > longestExplained}
		a.dispatch()
	}
}

func (a *App) explainBest() {
	unit := a.Unit()
	if unit == nil || !unit.Current {
		return
	}
	ranked := unit.Ranked()
	a.Explain(ranked[max(0, slices.IndexFunc(ranked, unit.Has))])
}

func (a *App) explanationTask() *task {
	e := a.Explanation
	if e == nil || e.claimed || e.TooLong {
		return nil
	}
	e.claimed = true
	text, label := a.Unit().Text, a.Model.Labels[e.Label]
	return &task{
		abandon: func() { e.claimed = false },
		refused: func(f *Failure) { a.Notice, e.Ready = f, true },
		run: func(engine Engine) (func(), error) {
			words, err := engine.Explain(text, label)
			return func() { e.Words, e.Ready = words, true }, err
		},
	}
}
