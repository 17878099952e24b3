package report

import (
	"cmp"
	"slices"

	"shiwake/shared/choice"
	"shiwake/shared/place"
	"shiwake/shared/sentence"
)

// Model is what the page needs to know of a classifier.
type Model struct {
	Labels     []string
	Thresholds []float32
	WholeText  bool // a document model: the text is one unit
	NeverEmpty bool // every unit has at least one label
	Places     place.Table
}

// All returns the index of every label, in a slice of its own.
func (m *Model) All() []int {
	labels := make([]int, len(m.Labels))
	for i := range labels {
		labels[i] = i
	}
	return labels
}

// Unit is a sentence, or the whole text for a document model. Labels are indexes into Model.Labels.
type Unit struct {
	sentence.Span
	Text   string
	Scores []float32 // (labels), in the unit's place in the report
	// Current is false until the prediction for this very text arrives. Meanwhile an edited
	// sentence shows the one from before the edit, so that its mark does not flicker.
	Current bool

	model      *Model
	alone      []float32 // (labels): the scores of the text by itself, which hold wherever it moves
	placed     bool      // Scores differs from alone
	chosen     []int
	corrected  bool
	correction []int
}

// doubtMargin is how close to its threshold a score has to be for the unit to count as unsure.
const doubtMargin = 0.15

// Predict records the engine's scores for the text by itself. Report.Place has to follow.
func (u *Unit) Predict(scores []float32) {
	u.alone, u.Current = scores, true
	u.decide(scores, false)
}

func (u *Unit) decide(scores []float32, placed bool) {
	u.Scores, u.placed = scores, placed
	u.chosen = choice.Choose(scores, u.model.Thresholds, u.model.NeverEmpty)
}

// Labels returns the user's correction, or else the model's choice.
func (u *Unit) Labels() []int {
	if u.corrected {
		return u.correction
	}
	return u.chosen
}

// Has reports whether label is among Labels.
func (u *Unit) Has(label int) bool { return slices.Contains(u.Labels(), label) }

// Scored reports whether there is a prediction to show.
func (u *Unit) Scored() bool { return u.Scores != nil }

// Corrected reports whether the user chose the labels.
func (u *Unit) Corrected() bool { return u.corrected }

// Unsure reports whether the model's choice deserves a second look that it has not had yet.
func (u *Unit) Unsure() bool { return u.Scored() && !u.corrected && u.model.doubts(u.Scores) }

// doubts reports whether a score is close to its threshold, or none reaches it.
func (m *Model) doubts(scores []float32) bool {
	reached := false
	for label, score := range scores {
		threshold := m.Thresholds[label]
		// Under a threshold near 0 or 1 the margin shrinks, or a score of 0 or 1 would be in doubt.
		if score > threshold-min(doubtMargin, threshold/2) && score < threshold+min(doubtMargin, (1-threshold)/2) {
			return true
		}
		reached = reached || score >= threshold
	}
	return !reached
}

// Toggle adds or removes one label.
func (u *Unit) Toggle(label int) {
	labels := slices.Clone(u.Labels())
	if at, found := slices.BinarySearch(labels, label); found {
		u.Correct(slices.Delete(labels, at, at+1))
	} else {
		u.Correct(slices.Insert(labels, at, label))
	}
}

// Correct replaces the labels.
func (u *Unit) Correct(labels []int) { u.corrected, u.correction = true, labels }

// Revert goes back to the model's choice.
func (u *Unit) Revert() { u.corrected, u.correction = false, nil }

// Ranked returns every label, the highest score first.
func (u *Unit) Ranked() []int {
	ranked := u.model.All()[:len(u.Scores)] // none until it is scored
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Or(cmp.Compare(u.Scores[b], u.Scores[a]), a-b) })
	return ranked
}
