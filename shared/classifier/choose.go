package classifier

import (
	"cmp"
	"slices"

	"shiwake/shared/choice"
)

// WithThresholds returns a classifier that shares c's model and chooses exactly the labels whose
// scores reach these thresholds, so a text may get none. It panics unless there is one for each label.
func (c *Classifier) WithThresholds(thresholds []float32) *Classifier {
	if len(thresholds) != len(c.info.Labels) {
		panic("classifier: the thresholds do not match the labels")
	}
	other := *c
	other.info.Thresholds, other.info.NeverEmpty = slices.Clone(thresholds), false
	return &other
}

func (c *Classifier) choose(scores []float32) []int {
	return choice.Choose(scores, c.info.Thresholds, c.info.NeverEmpty)
}

// TopScores is how many of the highest scores a result holds, whether chosen or not.
const TopScores = 10

// describer names labels and scores for the results of one call.
type describer struct {
	Options
	labels []string
	shown  int // scores so far
}

// describe names the chosen labels and the scores worth showing.
func (d *describer) describe(chosen []int, scores []float32) (labels []string, shown map[string]float32, err error) {
	top := highest(scores)
	if scores[top[0]] == 0 { // blank
		return []string{}, map[string]float32{}, nil
	}
	if d.AllScores {
		shown = make(map[string]float32, len(scores))
		for i, label := range d.labels {
			shown[label] = scores[i]
		}
	} else {
		shown = make(map[string]float32, max(len(chosen), len(top)))
		for _, i := range append(top, chosen...) {
			shown[d.labels[i]] = scores[i]
		}
	}
	labels = make([]string, len(chosen))
	for n, i := range chosen {
		labels[n] = d.labels[i]
	}
	if d.shown += len(shown); d.MaxScores > 0 && d.shown > d.MaxScores {
		err = ErrTooManyScores
	}
	return labels, shown, err
}

// highest returns the indices of the TopScores highest scores. Among equals the earlier wins.
func highest(scores []float32) []int {
	top := make([]int, 0, TopScores+1)
	for i, score := range scores {
		if len(top) == TopScores && score <= scores[top[TopScores-1]] {
			continue
		}
		place, _ := slices.BinarySearchFunc(top, score, func(j int, score float32) int {
			return cmp.Or(cmp.Compare(score, scores[j]), -1)
		})
		top = slices.Insert(top, place, i)
		top = top[:min(len(top), TopScores)]
	}
	return top
}
