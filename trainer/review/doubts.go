package review

import (
	"cmp"
	"context"
	"math"
	"slices"

	"shiwake/shared/adapt"
	"shiwake/shared/classifier"
	"shiwake/shared/cores"
	"shiwake/shared/labelled"
	"shiwake/shared/lexicon"
	"shiwake/shared/metrics"
	"shiwake/shared/normalise"
	"shiwake/shared/refit"
	"shiwake/shared/seen"
	"shiwake/trainer/lexical"
)

// Doubts ranks all rows, which must pass Check, by how unlikely their labels are to a head that did
// not learn from their report. It also returns those heads' answers, for the rows' own labels.
func Doubts(ctx context.Context, e adapt.Encoded) (ranked []int, heldOut metrics.Answers, err error) {
	s := e.Fresh()
	logits, err := wordLogits(ctx, e, s.Labels)
	if err != nil {
		return nil, heldOut, err
	}
	// A model that learned these rows has learned their mistakes too.
	if seen.Check(e.Model.Origin.Training, e.Rows) == seen.Unseen {
		mixInModel(logits, e, s.Labels)
	}
	// These scores stand in for an old head's, so the fit blends them with what the vectors say.
	e.Model, e.Scores = classifier.Info{Labels: s.Labels}, toScores(logits)
	for label := range s.From {
		s.From[label] = label
	}
	_, heldOut = e.Fit(s)

	surprise := make([]float64, len(e.Rows))
	cores.Each(len(e.Rows), func(row int) {
		surprise[row] = metrics.Scored{Scores: heldOut.Scores[row : row+1], Gold: heldOut.Gold[row : row+1]}.LogLoss()
	})
	for row := range e.Rows {
		ranked = append(ranked, row)
	}
	slices.SortStableFunc(ranked, func(i, j int) int { return cmp.Compare(surprise[j], surprise[i]) })
	return ranked, heldOut, ctx.Err()
}

// wordLogits judges each row by a lexicon that did not learn from its report: (rows, labels).
func wordLogits(ctx context.Context, e adapt.Encoded, labels []string) ([][]float32, error) {
	const (
		slope, undecided = 3, 1      // from a margin to about its logit
		manyScores       = 1_000_000 // above which two folds do, for a quarter of the work
	)
	parts := refit.Folds
	if len(e.Rows)*len(labels) > manyScores {
		parts = 2
	}
	groups, _ := e.Groups()
	folds, logits := refit.Deal(groups, parts), make([][]float32, len(e.Rows))
	for k, fold := range folds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		words := lexicon.New(lexical.Train(labels, refit.Pick(e.Rows, refit.Without(folds, k)), math.MaxInt32), labels)
		cores.Each(len(fold), func(i int) {
			own := make([]float32, len(labels))
			words.Weigh(normalise.Text(e.Rows[fold[i]].Text), func(evidence []lexicon.Evidence) {
				for label := range own {
					own[label] = slope * (evidence[label][lexicon.Margin] - undecided)
				}
			})
			logits[fold[i]] = own
		})
	}
	return logits, nil
}

// mixInModel takes the mean with the model's own logit, its lexicon included, for the labels that it has.
func mixInModel(logits [][]float32, e adapt.Encoded, labels []string) {
	known := labelled.NewLabels(e.Model.Labels)
	for label, name := range labels {
		for _, own := range known.Numbers([]string{name}) {
			for row, scores := range e.Scores {
				logits[row][label] = (logits[row][label] + float32(metrics.Logit(scores[own]))) / 2
			}
		}
	}
}

// toScores overwrites the logits.
func toScores(logits [][]float32) [][]float32 {
	for _, row := range logits {
		for label, z := range row {
			row[label] = float32(metrics.Sigmoid(float64(z)))
		}
	}
	return logits
}
