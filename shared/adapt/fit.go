package adapt

import (
	"fmt"
	"slices"

	"shiwake/shared/adapt/summary"
	"shiwake/shared/labelled"
	"shiwake/shared/metrics"
	"shiwake/shared/modelfile"
	"shiwake/shared/place"
	"shiwake/shared/refit"
)

// Scheme is the labels of a new head.
type Scheme struct {
	Labels []string
	From   []int // (labels): its index among the model's labels, or refit.New
}

// Fresh is a scheme with the rows' labels that takes nothing from the model's head.
func (e Encoded) Fresh() Scheme {
	names := labelled.LabelsOf(e.Rows).Names
	return Scheme{names, slices.Repeat([]int{refit.New}, len(names))}
}

// Check refuses rows on which no head can be fitted and judged.
func (e Encoded) Check() error {
	if _, count := e.Groups(); count < summary.FewestReports {
		return fmt.Errorf("cross-validation needs at least %d reports, or as many different rows outside reports, and there are %d. Add more", summary.FewestReports, count)
	}
	if len(e.Fresh().Labels) == 0 {
		return fmt.Errorf("none of the %d rows has a label. Add some that do", len(e.Rows))
	}
	return nil
}

// Head is a new head with its rule.
type Head struct {
	rule   metrics.Rule
	fitted *refit.Fitted
}

// Fit needs rows from at least two groups. It also answers each row by a head that did not learn
// from its group, though the thresholds did.
func (e Encoded) Fit(s Scheme) (Head, metrics.Answers) {
	groups, _ := e.Groups()
	h, heldOut := e.fit(s, groups)
	return h, h.rule.Answer(e.Rows, heldOut)
}

func (e Encoded) fit(s Scheme, groups []int) (h Head, heldOut [][]float32) {
	examples, gold := e.examples(), metrics.Compare(s.Labels, e.Rows, nil).Gold
	for i := range examples {
		examples[i].Labels, examples[i].Group = gold[i], groups[i]
	}
	h.rule.Labels, h.rule.NeverEmpty = s.Labels, labelled.AllLabelled(e.Rows)
	h.fitted, heldOut = refit.Fit(examples, s.From)
	scored, docs := metrics.Scored{Scores: heldOut, Gold: gold, NeverEmpty: h.rule.NeverEmpty}, labelled.Docs(e.Rows)
	if labelled.Unit(e.Rows) == modelfile.Sentence {
		if places := place.CountRows(gold, docs, len(s.Labels)); places.Priors == nil {
			h.rule.Places = e.Model.Places.Relabel(s.From) // loose sentences say nothing against the old table
		} else if placed, pays := scored.InPlace(places, docs); pays {
			h.rule.Places, scored = places, placed
		}
	}
	taught := metrics.Uses(gold, len(s.Labels))
	h.rule.Thresholds = scored.Calibrated(taught)
	for label, from := range s.From {
		if from != refit.New && taught[label] == 0 { // the rows say nothing about it
			h.rule.Thresholds[label] = e.Model.Thresholds[from]
		}
	}
	return h, heldOut
}

func (e Encoded) examples() []refit.Example {
	examples := make([]refit.Example, len(e.Rows))
	for i := range examples {
		examples[i] = refit.Example{Vector: e.Vectors[i], Scores: e.Scores[i]}
	}
	return examples
}

// Answers returns the head's answers to rows that the same model encoded.
func (h Head) Answers(e Encoded) metrics.Answers {
	return h.rule.Answer(e.Rows, h.fitted.Scores(e.examples()))
}
