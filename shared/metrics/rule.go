package metrics

import (
	"shiwake/shared/choice"
	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/place"
)

// Rule is all that leads from a head's scores to labels.
type Rule struct {
	Labels     []string
	Thresholds []float32 // (labels)
	NeverEmpty bool
	Places     place.Table
}

// RuleOf returns a model's own rule.
func RuleOf(model classifier.Info) Rule {
	return Rule{model.Labels, model.Thresholds, model.NeverEmpty, model.Places}
}

// Answers are the scores for some rows, each in its place, and how the choices compare.
type Answers struct {
	Scores [][]float32 // (rows, known labels)
	Comparison
}

// Answer takes the scores, (rows, labels), that each row got alone, and does not change them.
func (r Rule) Answer(rows []labelled.Row, scores [][]float32) Answers {
	scores, chosen := r.place(rows, scores), make([][]int, len(rows))
	for i := range rows {
		chosen[i] = r.choose(scores[i])
	}
	return Answers{scores, Compare(r.Labels, rows, chosen)}
}

func (r Rule) place(rows []labelled.Row, scores [][]float32) [][]float32 {
	if len(r.Places.Priors) == 0 { // spares the copy
		return scores
	}
	return r.Places.Placed(scores, labelled.Docs(rows))
}

func (r Rule) choose(scores []float32) []int {
	return choice.Choose(scores, r.Thresholds, r.NeverEmpty)
}
