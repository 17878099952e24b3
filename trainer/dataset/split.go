package dataset

import (
	"errors"
	"math/rand/v2"
	"slices"

	"shiwake/shared/labelled"
	"shiwake/shared/normalise"
	"shiwake/shared/refit"
	"shiwake/shared/table"
)

const (
	devShare   = 0.15
	maxDevRows = 2000
)

// Split sets dev rows aside. A report stays on one side, and every label keeps a training row.
func Split(rows []table.Row, seed uint64) (train, dev []table.Row, err error) {
	left := map[string]int{} // each label's rows that are not in dev
	count := func(group []int, by int) {
		for _, i := range group {
			for _, label := range rows[i].Labels {
				left[label] += by
			}
		}
	}
	groups := inseparable(rows)
	count(slices.Concat(groups...), 1)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })

	inDev, devRows := make([]bool, len(rows)), 0
	for _, group := range groups {
		if float64(devRows) >= min(devShare*float64(len(rows)), maxDevRows) {
			break
		}
		count(group, -1)
		takesLast := func(i int) bool {
			return slices.ContainsFunc(rows[i].Labels, func(label string) bool { return left[label] == 0 })
		}
		if 2*(devRows+len(group)) > len(rows) || slices.ContainsFunc(group, takesLast) {
			count(group, 1)
			continue
		}
		devRows += len(group)
		for _, i := range group {
			inDev[i] = true
		}
	}
	if devRows == 0 {
		return nil, nil, errors.New("no rows can be set aside as dev rows, since a report stays whole and every label needs a training row. Add rows or reports, or name dev rows with --dev")
	}
	for i, row := range rows {
		if inDev[i] {
			dev = append(dev, row)
		} else {
			train = append(train, row)
		}
	}
	return train, dev, nil
}

// inseparable lists the rows of each group that must stay on one side.
func inseparable(rows []table.Row) [][]int {
	groupOf, count := refit.Groups(labelled.Docs(rows), labelled.Texts(rows))
	groups := make([][]int, count)
	for row, group := range groupOf {
		groups[group] = append(groups[group], row)
	}
	return groups
}

// Without returns the rows whose text is not among the others'.
func Without(rows, others []table.Row) []table.Row {
	taken := map[string]bool{}
	for _, row := range others {
		taken[normalise.Text(row.Text)] = true
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row table.Row) bool { return taken[normalise.Text(row.Text)] })
}
