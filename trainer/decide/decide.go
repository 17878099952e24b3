// Package decide finishes a trained model. On dev rows it calibrates the encoder's scores, blends in
// the lexicon and a sentence's place where they pay, and sets the thresholds.
package decide

import (
	"math"
	"slices"

	"shiwake/shared/labelled"
	"shiwake/shared/lexicon"
	"shiwake/shared/metrics"
	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/place"
	"shiwake/shared/table"
)

// Fit sets the model's Head, Lexicon, Places and Thresholds, and changes no slice that it had.
// The model needs its Labels, Unit and NeverEmpty. scores are those that it gives the dev rows with
// its head alone. words comes from lexical.Train on the training rows, and may be empty.
func Fit(model *modelfile.Model, words lexicon.Table, train, dev []table.Row, scores [][]float32) Figures {
	labels := labelled.NewLabels(model.Labels)
	taught := numbered(labels, train)
	j := judge{model, dev, numbered(labels, dev), metrics.Uses(taught, len(model.Labels))}

	in := newInputs(scores, j.gold, j.taught, len(train))
	best := in.fit()
	scores = in.scores(best)
	figures := Figures{Steps: []Step{{"the encoder, calibrated", true, j.measure(scores)}}}

	if model.Lexicon = (lexicon.Table{}); !words.Empty() {
		in.addWords(words, model.Labels, train, taught, dev)
		withWords := in.fit()
		blended := in.scores(withWords)
		quality := j.measure(blended)
		pays := quality.Beats(figures.Steps[0].Quality)
		figures.Steps = append(figures.Steps, Step{"words and label names", pays, quality})
		if pays {
			best, scores, model.Lexicon = withWords, blended, words
			model.Lexicon.Gains = best.gains
		}
	}
	model.Head.Output = best.fold(model.Head.Output)

	model.Places = place.Table{}
	if places := place.CountRows(taught, labelled.Docs(train), len(model.Labels)); places.Priors != nil && model.Unit == modelfile.Sentence {
		placed, pays := j.scored(scores).InPlace(places, labelled.Docs(dev))
		figures.Steps = append(figures.Steps, Step{"place in the report", pays, j.measure(placed.Scores)})
		if pays {
			model.Places = places
		}
	}
	for _, step := range figures.Steps {
		if step.Used {
			figures.Quality = step.Quality
		}
	}
	model.Thresholds = figures.thresholds
	return figures
}

func numbered(labels *labelled.Labels, rows []table.Row) [][]int {
	numbers := make([][]int, len(rows))
	for i, row := range rows {
		numbers[i] = labels.Numbers(row.Labels)
	}
	return numbers
}

// addWords weighs the dev rows, and finds how often each label's training rows do without its name.
func (in *inputs) addWords(words lexicon.Table, labels []string, train []table.Row, taught [][]int, dev []table.Row) {
	whole := lexicon.New(words, labels)
	in.evidence = make([][]lexicon.Evidence, len(dev))
	for i, row := range dev {
		whole.Weigh(normalise.Text(row.Text), func(e []lexicon.Evidence) { in.evidence[i] = slices.Clone(e) })
	}
	namesOnly, unnamed := lexicon.New(lexicon.Table{Scales: words.Scales}, labels), make([]float64, len(labels))
	for i, row := range train {
		namesOnly.Weigh(normalise.Text(row.Text), func(e []lexicon.Evidence) {
			for _, label := range taught[i] {
				unnamed[label] += float64(1 - e[label][lexicon.Name])
			}
		})
	}
	for label := range in.labels {
		l := &in.labels[label]
		l.silence = math.Log((unnamed[label] + 1) / (l.rows + 1))
	}
}

// judge measures scores for the dev rows.
type judge struct {
	model  *modelfile.Model
	rows   []table.Row
	gold   [][]int // (rows): those of their labels that the model has
	taught []int   // (labels): their training rows
}

func (j judge) scored(scores [][]float32) metrics.Scored {
	return metrics.Scored{Scores: scores, Gold: j.gold, NeverEmpty: j.model.NeverEmpty}
}
