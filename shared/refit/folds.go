package refit

import (
	"math/rand/v2"
	"slices"

	"shiwake/shared/normalise"
)

// Folds is the number of parts in a cross-validation.
const Folds = 5

// Groups numbers, from 0, the sets of rows that must stay on one side of a split: those of a report,
// and outside reports, copies of one text.
func Groups(docs, texts []string) (groups []int, count int) {
	type key struct{ doc, text string }
	numbers := map[key]int{}
	for i, doc := range docs {
		k := key{doc: doc}
		if doc == "" {
			k.text = normalise.Text(texts[i])
		}
		if _, known := numbers[k]; !known {
			numbers[k] = len(numbers)
		}
		groups = append(groups, numbers[k])
	}
	return groups, len(numbers)
}

// Deal shares rows out among at most n parts of about equal size, keeping each group whole.
// Each part lists its rows in ascending order. The same groups are always dealt in the same way.
func Deal(groups []int, n int) [][]int {
	members := make([][]int, slices.Max(groups)+1)
	for row, group := range groups {
		members[group] = append(members[group], row)
	}
	parts := make([][]int, n)
	for _, group := range rand.New(rand.NewPCG(1, 0)).Perm(len(members)) {
		smallest := 0
		for i, part := range parts {
			if len(part) < len(parts[smallest]) {
				smallest = i
			}
		}
		parts[smallest] = append(parts[smallest], members[group]...)
	}
	for _, part := range parts {
		slices.Sort(part)
	}
	return slices.DeleteFunc(parts, func(part []int) bool { return part == nil })
}

// Without returns the rows of all parts but one, in ascending order.
func Without(parts [][]int, one int) []int {
	rows := slices.Concat(slices.Concat(parts[:one], parts[one+1:])...)
	slices.Sort(rows)
	return rows
}

// Pick returns the items at the indices.
func Pick[T any](items []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = items[index]
	}
	return picked
}
