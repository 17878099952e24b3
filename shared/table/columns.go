package table

import (
	"fmt"
	"slices"
	"strings"
)

// absent stands for a column that the file does not have.
const absent = -1

func (g *grid) choice(option, format string, args ...any) error {
	all := g.columnsWhere(func(int) bool { return true })
	return &ChoiceError{g.file, fmt.Sprintf(format, args...), option, g.names(all)}
}

// find returns the column that the user named, by its exact name, a near spelling or its letter.
func (g *grid) find(name, option string) (int, error) {
	key := nameKey(name)
	for _, same := range []func(c int) bool{
		func(c int) bool { return g.header()[c] == name },
		func(c int) bool { return nameKey(g.header()[c]) == key },
		func(c int) bool { return letter(c) == name && !g.json },
	} {
		switch columns := g.columnsWhere(same); {
		case len(columns) == 1:
			return columns[0], nil
		case len(columns) > 1:
			return absent, fmt.Errorf("%s: columns %s and %s are both called %q; rename one, or give its letter to --%s",
				g.file, letter(columns[0]), letter(columns[1]), name, option)
		}
	}
	return absent, g.choice(option, "there is no column %q", name)
}

// recognise returns the columns, other than those taken, whose names rank highest.
func (g *grid) recognise(names vocabulary, taken ...int) (columns []int, best rank) {
	for c, name := range g.header() {
		switch r := names.rank(name); {
		case r == unknown || r < best || slices.Contains(taken, c):
		case r > best:
			columns, best = []int{c}, r
		default:
			columns = append(columns, c)
		}
	}
	return columns, best
}

// textColumn goes by the name, and otherwise takes a column with far more writing than any other.
func (g *grid) textColumn(named Columns) (int, error) {
	if g.plain {
		return 0, nil
	}
	if named.Text != "" {
		return g.find(named.Text, textOption)
	}
	byName, rank := g.recognise(textNames)
	switch {
	case len(byName) == 1 && (rank >= usual || len(g.sample) == 0):
		return byName[0], nil
	case rank >= usual:
		return absent, g.choice(textOption, "columns %s and %s could both hold the text", letter(byName[0]), letter(byName[1]))
	}
	weights := textWeights(g.sample, len(g.header()))
	for c, name := range g.header() {
		if labelNames.rank(name) >= usual {
			weights[c] = 0
		}
	}
	longest := slices.Index(weights, slices.Max(weights))
	const shortestText, clearLead = 15, 3
	rivals := g.columnsWhere(func(c int) bool { return c != longest && weights[c]*clearLead > weights[longest] })
	switch {
	case slices.Contains(byName, longest) && !slices.ContainsFunc(rivals, func(c int) bool { return slices.Contains(byName, c) }),
		len(rivals) == 0 && weights[longest] >= shortestText,
		len(weights) == 1 && weights[0] > 0:
		return longest, nil
	}
	return absent, g.choice(textOption, "cannot tell which column holds the text")
}

// docColumn returns the column of report ids, or absent.
func (g *grid) docColumn(named Columns, text int) (int, error) {
	if named.Doc != "" {
		return g.find(named.Doc, docOption)
	}
	columns, rank := g.recognise(docNames, text)
	if rank == likely || len(columns) > 1 {
		columns = slices.DeleteFunc(columns, func(c int) bool { return !g.groupsRows(c) })
	}
	switch len(columns) {
	case 0:
		return absent, nil
	case 1:
		return columns[0], nil
	}
	return absent, g.choice(docOption, "%s could each be the report id", quoted(g.names(columns)))
}

// groupsRows reports whether a column divides the rows into runs, as a report id does and the
// number of a row or of a sentence does not.
func (g *grid) groupsRows(c int) bool {
	seen, last := map[string]bool{}, ""
	for _, r := range g.sample {
		if id := trim(r.cell(c)); id != "" && id != last {
			if seen[id] {
				return false
			}
			seen[id], last = true, id
		}
	}
	return len(seen) > 0 && len(seen) < len(g.sample)
}

// findAll returns the columns of a comma-separated list of names.
func (g *grid) findAll(list, option string) ([]int, error) {
	if c, err := g.find(list, option); err == nil {
		return []int{c}, nil
	}
	var columns []int
	for name := range strings.SplitSeq(strings.NewReplacer("、", ",", "，", ",").Replace(list), ",") {
		c, err := g.find(trim(name), option)
		if err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	return columns, nil
}
