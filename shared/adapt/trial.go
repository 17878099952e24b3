package adapt

import (
	"context"
	"slices"

	"shiwake/shared/metrics"
	"shiwake/shared/refit"
)

// Trial is the outcome of a cross-validation.
type Trial struct {
	metrics.Report
	TrainingRows int // in a fold, on average
}

// crossValidate repeats all of Fit, thresholds included, without each of the first tries folds in turn,
// and judges it on that fold. It fits on one in every thin of the other groups, which must leave at least two.
func (e Encoded) crossValidate(ctx context.Context, s Scheme, groups []int, tries, thin int) (Trial, error) {
	folds, chosen, trained := refit.Deal(groups, refit.Folds), make([][]int, len(e.Rows)), 0
	for k, fold := range folds[:tries] {
		if err := ctx.Err(); err != nil {
			return Trial{}, err
		}
		rest := refit.Without(folds, k)
		numbers, count := renumber(refit.Pick(groups, rest))
		var kept []int
		for i, number := range numbers {
			if (number+k)%count%thin == 0 { // each fold takes another share of the groups
				kept = append(kept, rest[i])
			}
		}
		numbers, _ = renumber(refit.Pick(groups, kept))
		head, _ := e.Pick(kept).fit(s, numbers)
		for i, labels := range head.Answers(e.Pick(fold)).Chosen {
			chosen[fold[i]] = labels
		}
		trained += len(kept)
	}
	judged := slices.Concat(folds[:tries]...)
	return Trial{metrics.Compare(s.Labels, refit.Pick(e.Rows, judged), refit.Pick(chosen, judged)).Report(), trained / tries}, nil
}

// renumber numbers some of the groups from 0, in the order in which they come.
func renumber(groups []int) (numbers []int, count int) {
	numberOf := map[int]int{}
	for _, group := range groups {
		if _, known := numberOf[group]; !known {
			numberOf[group] = len(numberOf)
		}
		numbers = append(numbers, numberOf[group])
	}
	return numbers, len(numberOf)
}

// LearningCurve cross-validates fresh heads on an eighth, a quarter, half and all of the groups,
// as far as there are enough of them.
func (e Encoded) LearningCurve(ctx context.Context) (curve []Trial, err error) {
	if e.Check() != nil {
		return nil, nil
	}
	groups, all := e.Groups()
	fewest := all
	for _, fold := range refit.Deal(groups, refit.Folds) {
		_, count := renumber(refit.Pick(groups, fold))
		fewest = min(fewest, all-count)
	}
	const plenty = 2000 // rows, of which one fold is enough to show a trend
	tries := refit.Folds
	if len(e.Rows) >= plenty {
		tries = 1
	}
	for _, thin := range slices.DeleteFunc([]int{8, 4, 2, 1}, func(thin int) bool { return thin >= fewest }) {
		trial, err := e.crossValidate(ctx, e.Fresh(), groups, tries, thin)
		if err != nil {
			return nil, err
		}
		curve = append(curve, trial)
	}
	return curve, nil
}
