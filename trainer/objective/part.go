package objective

import (
	"slices"

	"shiwake/trainer/job"
)

// part is some of a step's pairs, as a step of its own. Within the labelled rows and within the
// unlabelled ones, the pairs' first members come first; the others are there only as partners.
type part struct {
	Step
	mix                            mix
	ownLabelled                    int     // the pairs whose first member is labelled; they come first
	labelledShare, unlabelledShare float64 // of the whole step's pairs of each kind
}

// divide cuts a step into near-equal parts of about so many tokens. It follows each row to its
// partner, so that a part needs only one row of the next.
func divide(step Step, m mix, partTokens int) (parts []part) {
	rows := slices.Concat(step.Labelled, step.Unlabelled)
	var order []int
	tokens := 0
	for row := range rows {
		for ; !slices.Contains(order, row); row = m.pairs[row][1] {
			order, tokens = append(order, row), tokens+rows[row].Tokens()
		}
	}
	count := min((tokens+partTokens-1)/partTokens, len(rows))
	for i := range count {
		parts = append(parts, newPart(step, rows, m, slices.Sorted(slices.Values(order[i*len(rows)/count:(i+1)*len(rows)/count]))))
	}
	return parts
}

func newPart(step Step, rows []*job.Example, m mix, own []int) part {
	needed := slices.Clone(own)
	for _, row := range own {
		if partner := m.pairs[row][1]; m.lambda != 1 && !slices.Contains(needed, partner) {
			needed = append(needed, partner)
		}
	}
	p := part{Step: Step{Thresholds: step.Thresholds, Ramp: step.Ramp}, mix: mix{lambda: m.lambda, depth: m.depth}}
	var labelled, unlabelled []int
	for _, row := range needed {
		if row < len(step.Labelled) {
			labelled, p.Labelled, p.Targets = append(labelled, row), append(p.Labelled, rows[row]), append(p.Targets, step.Targets[row])
		} else {
			unlabelled, p.Unlabelled = append(unlabelled, row), append(p.Unlabelled, rows[row])
		}
	}
	needed = slices.Concat(labelled, unlabelled)
	for _, row := range own {
		// A partner that was left out counts for nothing, so any row can stand in.
		p.mix.pairs = append(p.mix.pairs, [2]int{slices.Index(needed, row), max(slices.Index(needed, m.pairs[row][1]), 0)})
		if row < len(step.Labelled) {
			p.ownLabelled++
		}
	}
	p.labelledShare = float64(p.ownLabelled) / float64(len(step.Labelled))
	p.unlabelledShare = float64(len(own)-p.ownLabelled) / float64(max(len(step.Unlabelled), 1))
	return p
}
