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

// topScores is how many of the highest scores a result holds, whether chosen or not.
const topScores = 10

// describe names the chosen labels and the scores worth showing.
func (c *Classifier) describe(chosen []int, scores []float32, o Options) ([]string, map[string]float32) {
	labels, shown := make([]string, len(chosen)), map[string]float32{}
	if slices.Max(scores) == 0 {
		return labels, shown
	}
	for n, i := range chosen {
		labels[n] = c.info.Labels[i]
		shown[labels[n]] = scores[i]
	}
	if o.AllScores {
		for i, label := range c.info.Labels {
			shown[label] = scores[i]
		}
		return labels, shown
	}
	for _, i := range highest(scores) {
		shown[c.info.Labels[i]] = scores[i]
	}
	return labels, shown
}

// highest returns the indices of the topScores highest scores. Among equals the earlier wins.
func highest(scores []float32) []int {
	top := make([]int, 0, topScores+1)
	for i, score := range scores {
		if len(top) == topScores && score <= scores[top[topScores-1]] {
			continue
		}
		place, _ := slices.BinarySearchFunc(top, score, func(j int, score float32) int {
			return cmp.Or(cmp.Compare(score, scores[j]), -1)
		})
		top = slices.Insert(top, place, i)
		top = top[:min(len(top), topScores)]
	}
	return top
}
