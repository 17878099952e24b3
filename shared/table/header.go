package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// titleRows is how far down a header is looked for.
const titleRows = 30

// findHeader returns the header and the rows below it, or no header and every row. The header is
// the row with the best known names or, failing that, the first full row of names.
func findHeader(rows []row, named Columns) (header []string, below []row) {
	found := headerIndex(rows[:min(len(rows), titleRows)], named)
	if found < 0 {
		return nil, rows
	}
	header, below = rows[found].cells, rows[found+1:]
	if len(below) > 1 && continuesHeader(header, below) {
		return overlay(header, below[0].cells), below[1:]
	}
	if found > 0 && rows[found-1].at.row+1 == rows[found].at.row && filled(rows[found-1].cells) > 1 {
		header = overlay(rows[found-1].cells, header)[:len(header)]
	}
	return header, below
}

func headerIndex(rows []row, named Columns) int {
	widest := 0
	for _, r := range rows {
		widest = max(widest, filled(r.cells))
	}
	found, bestScore, bestCount, belowData := -1, 0, 0, false
	for i, r := range rows {
		count, score := filled(r.cells), evidence(r.cells, named)
		namesText := textNames.bestRank(r.cells) >= usual
		full := count*2 > widest || i == 0 && len(r.cells) == 1 && namesText
		var better bool
		switch {
		case score >= conclusive:
			better = score > bestScore
		case slices.ContainsFunc(r.cells, isProse):
			belowData = belowData || full
		case belowData, !full && (score == 0 || count < 2):
		case !allNames(r.cells) && !namesText && (i > 0 || score == 0):
		case found < 0:
			better = true
		default:
			// A short row of data can look like names, or be one cell fuller than a header with a gap.
			better = count > bestCount+1 && score >= bestScore || score > bestScore && (namesText || count > bestCount)
		}
		if better {
			found, bestScore, bestCount = i, score, count
		}
	}
	return found
}

// conclusive is the evidence that makes a row the header wherever it stands.
const conclusive = 4

// evidence weighs a row's claim to be the header by the column names in it.
func evidence(cells []string, named Columns) (score int) {
	for _, name := range []string{named.Text, named.Labels, named.Doc} {
		// A single letter may stand for a column without a name.
		if key := nameKey(name); len(key) > 1 && slices.ContainsFunc(cells, func(cell string) bool { return nameKey(cell) == key }) {
			score += 2 * conclusive
		}
	}
	for _, names := range []vocabulary{textNames, labelNames} {
		score += int(min(names.bestRank(cells), usual))
	}
	return score
}

// continuesHeader reports whether the first row below holds the names under a merged group name,
// such as the labels under ラベル: it names a column that the header does not, and has no text.
func continuesHeader(header []string, below []row) bool {
	second, namesMore := below[0], false
	for c, cell := range second.cells {
		namesMore = namesMore || !blank(cell) && (c >= len(header) || blank(header[c]))
	}
	if !namesMore || filled(second.cells) < 2 || !allNames(second.cells) {
		return false
	}
	weights := textWeights(below[1:], len(header))
	return blank(second.cell(slices.Index(weights, slices.Max(weights))))
}

// overlay takes each name from lower, or from upper where lower has none.
func overlay(upper, lower []string) []string {
	names := make([]string, max(len(upper), len(lower)))
	copy(names, upper)
	for c, name := range lower {
		if !blank(name) {
			names[c] = name
		}
	}
	return names
}

// allNames reports whether every filled cell could be a column's name.
func allNames(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return !blank(cell) && (isProse(cell) || !strings.ContainsFunc(cell, unicode.IsLetter) && trim(cell) != "#" && trim(cell) != "№")
	})
}

// isProse reports whether a cell reads as a sentence and not as a name.
func isProse(cell string) bool {
	const longestName = 50
	cell = trim(cell)
	if len(cell) > 4*longestName || utf8.RuneCountInString(cell) > longestName || strings.HasSuffix(cell, "。") {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(cell)
	return strings.ContainsRune(".!．！", last) && (strings.Count(cell, " ") > 1 || utf8.RuneCountInString(cell) > 12)
}

// textWeights is the mean amount of writing in each column. It counts the bytes of letters, which
// leaves out dates and numbers and weighs a Japanese character as three Latin ones.
func textWeights(rows []row, width int) []int {
	weights := make([]int, width)
	for c := range weights {
		for _, r := range rows {
			if r.kind(c) == '[' || r.kind(c) == '{' {
				continue
			}
			for _, char := range r.cell(c) {
				if unicode.IsLetter(char) {
					weights[c] += utf8.RuneLen(char)
				}
			}
		}
		weights[c] /= max(len(rows), 1)
	}
	return weights
}
