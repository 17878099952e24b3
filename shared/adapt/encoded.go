// Package adapt fits a model's head, thresholds and table of places to new rows, and judges the
// result by cross-validation. Each row goes through the encoder once.
package adapt

import (
	"context"
	"fmt"
	"slices"

	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/metrics"
	"shiwake/shared/refit"
)

// MaxScores bounds rows × (labels + the encoder's width), since all of these are held in memory.
const MaxScores = 200_000_000

// Encoded is rows as a model sees them.
type Encoded struct {
	Model   classifier.Info
	Rows    []labelled.Row
	Vectors [][]float32 // (rows, width)
	Scores  [][]float32 // (rows, the model's labels), each row taken alone
}

// Encode runs the model on each row as one unit.
func Encode(ctx context.Context, model *classifier.Classifier, rows []labelled.Row) (Encoded, error) {
	e := Encoded{Model: model.Info(), Rows: rows}
	labels := labelled.LabelsOf(rows)
	labels.Add(e.Model.Labels)
	if most := MaxScores / (len(labels.Names) + e.Model.Encoder.Width); len(rows) > most {
		return e, fmt.Errorf("%d rows are too many: with this model and %d labels the limit is %d. Use a part of them", len(rows), len(labels.Names), most)
	}
	for chunk := range slices.Chunk(rows, 128) {
		if err := ctx.Err(); err != nil {
			return e, err
		}
		vectors, scores, err := model.Vectors(labelled.Texts(chunk))
		if err != nil {
			return e, err
		}
		e.Vectors, e.Scores = append(e.Vectors, vectors...), append(e.Scores, scores...)
	}
	return e, nil
}

// Pick returns the rows at the indices.
func (e Encoded) Pick(indices []int) Encoded {
	return Encoded{e.Model, refit.Pick(e.Rows, indices), refit.Pick(e.Vectors, indices), refit.Pick(e.Scores, indices)}
}

// Groups is refit.Groups for the rows.
func (e Encoded) Groups() (groups []int, count int) {
	return refit.Groups(labelled.Docs(e.Rows), labelled.Texts(e.Rows))
}

// Answers returns the model's own answers.
func (e Encoded) Answers() metrics.Answers { return metrics.RuleOf(e.Model).Answer(e.Rows, e.Scores) }
