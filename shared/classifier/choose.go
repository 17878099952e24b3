package classifier

import (
	"cmp"
	"slices"
)

// Choose returns the ascending indices of the labels whose score reaches their threshold. If there is
// none and neverEmpty is set, it returns the highest. A score of 0, which blank text gets, is never chosen.
func Choose(scores, thresholds []float32, neverEmpty bool) []int {
	var chosen []int
	best := -1
	for i, score := range scores {
		if score <= 0 {
			continue
		}
		if score >= thresholds[i] {
			chosen = append(chosen, i)
		}
		if best < 0 || score > scores[best] {
			best = i
		}
	}
	if chosen == nil && neverEmpty && best >= 0 {
		return []int{best}
	}
	return chosen
}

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
	return Choose(scores, c.info.Thresholds, c.info.NeverEmpty)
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
