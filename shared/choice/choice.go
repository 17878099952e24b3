// Package choice is the rule that turns scores into labels. It stands apart from the classifier so
// that the page can apply it without linking the engine.
package choice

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
