// Package review chooses rows for a person to look at: labelled rows whose labels are likely to be
// wrong, and unlabelled rows that are worth labelling.
package review

import (
	"math"

	"shiwake/shared/adapt"
	"shiwake/shared/adapt/summary"
	"shiwake/shared/labelled"
	"shiwake/shared/place"
	"shiwake/shared/refit"
)

// Picks returns about n rows that stand for all. It divides the rows into equal groups of like ones,
// and takes the most typical of each. Any first part of the list is spread over the rows too.
// The rows that a model is least sure of teach less: a head fitted on them misjudges ordinary text.
//
// Where a sentence's place counts and reports are short, it picks whole reports, each in its order.
// Otherwise it picks at most n different texts.
func Picks(e adapt.Encoded, n int) (picked []int, wholeReports bool) {
	const longest = 20 // sentences in a report, on average; longer ones bring too little variety
	var reports [][2]int
	for from, to := range place.Reports(labelled.Docs(e.Rows)) {
		reports = append(reports, [2]int{from, to})
	}
	length := float64(len(e.Rows)) / float64(len(reports))
	wanted := min(int(math.Ceil(float64(n)/length)), len(reports))
	if len(e.Model.Places.Priors) == 0 || length < 2 || length > longest || wanted < summary.FewestReports {
		return pickTexts(e, n), false
	}
	points := make([]point, len(reports))
	for i, report := range reports {
		points[i] = point{index: i, vector: mean(e.Vectors[report[0]:report[1]])}
	}
	for count, i := range cover(points, wanted) {
		if len(picked) >= n && count >= summary.FewestReports {
			break
		}
		for row := reports[i][0]; row < reports[i][1]; row++ {
			picked = append(picked, row)
		}
	}
	return picked, true
}

func pickTexts(e adapt.Encoded, n int) []int {
	var points []point
	texts, _ := refit.Groups(make([]string, len(e.Rows)), labelled.Texts(e.Rows))
	for row, text := range texts {
		if text == len(points) { // its first copy
			points = append(points, point{index: row, vector: vector(e.Vectors[row])})
		}
	}
	return cover(points, min(n, len(points)))
}
