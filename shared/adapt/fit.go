package adapt

import (
	"context"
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
	rule
	fitted *refit.Fitted
}

// Fit needs rows from at least two groups. It also answers each row by a head that did not learn
// from its group, though the thresholds did.
func (e Encoded) Fit(s Scheme) (Head, Answers) {
	examples, gold := e.examples(), metrics.Compare(s.Labels, e.Rows, nil).Gold
	groups, _ := e.Groups()
	for i := range examples {
		examples[i].Labels, examples[i].Group = gold[i], groups[i]
	}
	fitted, scores := refit.Fit(examples, s.From)
	h := Head{rule{labels: s.Labels, neverEmpty: labelled.AllLabelled(e.Rows)}, fitted}
	var f1 float64
	h.thresholds, f1 = metrics.Scored{Scores: scores, Gold: gold, NeverEmpty: h.neverEmpty}.Tune()
	if docs := labelled.Docs(e.Rows); labelled.Unit(e.Rows) == modelfile.Sentence {
		if places := place.CountRows(gold, docs, len(s.Labels)); places.Priors == nil {
			h.places = e.inheritedPlaces(s) // loose sentences say nothing against the old table
		} else if thresholds, f1InPlace := (metrics.Scored{Scores: places.Placed(scores, docs), Gold: gold, NeverEmpty: h.neverEmpty}).Tune(); f1InPlace > f1 {
			h.places, h.thresholds = places, thresholds
		}
	}
	used := labelled.LabelsOf(e.Rows)
	for label, from := range s.From {
		if from != refit.New && used.Numbers(s.Labels[label:label+1]) == nil { // the rows cannot tune it
			h.thresholds[label] = e.Model.Thresholds[from]
		}
	}
	return h, h.answer(e.Rows, scores)
}

func (e Encoded) examples() []refit.Example {
	examples := make([]refit.Example, len(e.Rows))
	for i := range examples {
		examples[i] = refit.Example{Vector: e.Vectors[i], Scores: e.Scores[i]}
	}
	return examples
}

// inheritedPlaces is the model's table for the scheme's labels. A new label is equally common everywhere.
func (e Encoded) inheritedPlaces(s Scheme) place.Table {
	old, labels := e.Model.Places, len(s.Labels)
	if len(old.Priors) == 0 || !slices.ContainsFunc(s.From, func(from int) bool { return from != refit.New }) {
		return place.Table{}
	}
	t := place.Table{Priors: slices.Repeat([]float32{0.5}, labels), Shares: slices.Repeat([]float32{0.5}, place.Places*labels)}
	for label, from := range s.From {
		if from == refit.New {
			continue
		}
		t.Priors[label] = old.Priors[from]
		for at := range place.Places {
			t.Shares[at*labels+label] = old.Shares[at*len(old.Priors)+from]
		}
	}
	return t
}

// Answers returns the head's answers to rows that the same model encoded.
func (h Head) Answers(e Encoded) Answers { return h.answer(e.Rows, h.fitted.Scores(e.examples())) }

// Trial is the outcome of a cross-validation.
type Trial struct {
	metrics.Report
	TrainingRows int // in a fold, on average
}

// CrossValidate repeats all of Fit, thresholds included, without each fold in turn, and judges it on
// that fold. It fits on one in every thin of the other groups, which must leave at least two.
func (e Encoded) CrossValidate(ctx context.Context, s Scheme, thin int) (Trial, error) {
	groups, _ := e.Groups()
	folds, chosen, trained := refit.Deal(groups, refit.Folds), make([][]int, len(e.Rows)), 0
	for k, fold := range folds {
		if err := ctx.Err(); err != nil {
			return Trial{}, err
		}
		rest := e.Pick(slices.Sorted(slices.Values(slices.Concat(slices.Concat(folds[:k], folds[k+1:])...))))
		groups, count := rest.Groups()
		// Each fold takes another share of the groups.
		var kept []int
		for row, group := range groups {
			if (group+k)%count%thin == 0 {
				kept = append(kept, row)
			}
		}
		head, _ := rest.Pick(kept).Fit(s)
		for i, labels := range head.Answers(e.Pick(fold)).Chosen {
			chosen[fold[i]] = labels
		}
		trained += len(kept)
	}
	return Trial{metrics.Compare(s.Labels, e.Rows, chosen).Report(), trained / len(folds)}, nil
}

// LearningCurve cross-validates fresh heads on an eighth, a quarter, half and all of the groups,
// as far as there are enough of them.
func (e Encoded) LearningCurve(ctx context.Context) (curve []Trial, err error) {
	if e.Check() != nil {
		return nil, nil
	}
	groups, fewest := e.Groups()
	all := fewest
	for _, fold := range refit.Deal(groups, refit.Folds) {
		_, count := e.Pick(fold).Groups()
		fewest = min(fewest, all-count)
	}
	for _, thin := range []int{8, 4, 2, 1} {
		if fewest <= thin {
			continue
		}
		trial, err := e.CrossValidate(ctx, e.Fresh(), thin)
		if err != nil {
			return nil, err
		}
		curve = append(curve, trial)
	}
	return curve, nil
}
