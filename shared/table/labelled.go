package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"
)

// ReadLabelled reads every row of a table with labels, and says which columns it took.
// A row whose labels are left empty is an error; [] says that a row has no label.
func ReadLabelled(name string, r io.Reader, named Columns) (rows []Row, chosen Columns, err error) {
	reader, err := open(name, r, named, true)
	if err != nil {
		return nil, chosen, err
	}
	defer reader.Close()
	if len(reader.grid.sample) == 0 {
		return nil, chosen, noRows(name)
	}
	t := labelledTable{Reader: reader}
	if err := t.nominateColumns(named); err != nil {
		return nil, chosen, err
	}
	for _, step := range []func() error{t.readRows, t.settleColumns, t.resolveLabels} {
		if err := step(); err != nil {
			return nil, chosen, err
		}
	}
	chosen = reader.Columns()
	chosen.Labels = strings.Join(t.grid.names(slices.Concat(t.lists, t.ticks)), ",")
	return t.rows, chosen, nil
}

func noRows(file string) error {
	return fmt.Errorf("%s: there are no rows with text; check that this is the right file", file)
}

// labelledTable gathers a whole file, since what a label cell means can depend on the other rows.
type labelledTable struct {
	*Reader
	lists, ticks []int // columns that spell out labels, and columns that are one label each
	settled      bool  // the names of the columns have left no doubt about which hold the labels

	rows   []Row
	places []place
	cells  []int32  // (rows, lists), numbered by labels
	marks  [][]mark // (rows, ticks)
	labels labelCells
	tally  []tally // for each of ticks
}

// nominateColumns lists the columns that may hold labels, to be judged when every row is read.
func (t *labelledTable) nominateColumns(named Columns) (err error) {
	g := t.grid
	if named.Labels != "" {
		t.settled = true
		t.lists, err = g.findAll(named.Labels, labelsOption)
		if slices.Contains(t.lists, t.text) {
			return g.choice(textOption, "the column %q cannot hold both the text and the labels", g.name(t.text))
		}
		for _, c := range t.lists {
			if labelNames.rank(g.name(c)) < usual && g.holdsTicks(c) {
				t.ticks = append(t.ticks, c)
			}
		}
		if len(t.lists) > 1 { // one alone may turn out to hold class numbers, so it is read both ways
			t.lists = slices.DeleteFunc(t.lists, func(c int) bool { return slices.Contains(t.ticks, c) })
		}
		return err
	}
	var rank rank
	t.lists, rank = g.recognise(labelNames, t.text, t.doc)
	if t.settled = rank >= usual; t.settled {
		return t.checkListsAgree()
	}
	t.lists = slices.DeleteFunc(t.lists, func(c int) bool { return len(t.lists) > 1 && g.holdsTicks(c) })
	t.ticks = g.columnsWhere(func(c int) bool {
		index := c == 0 && g.header()[c] == "" // as data frames are saved
		return c != t.text && c != t.doc && !index && docNames.rank(g.header()[c]) == unknown && !slices.Contains(t.lists, c)
	})
	return nil
}

// checkListsAgree lets several columns hold labels only if they are numbered: ラベル1, ラベル2.
func (t *labelledTable) checkListsAgree() error {
	names := t.grid.names(t.lists)
	stem := func(name string) string { return strings.TrimRight(nameKey(name), "0123456789") }
	if slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) }) {
		return t.grid.choice(labelsOption, "%s could each hold the labels", quoted(names))
	}
	return nil
}

func (t *labelledTable) readRows() error {
	g := t.grid
	t.tally = make([]tally, len(t.ticks))
	tickNames, sampled := g.names(t.ticks), len(g.header())
	for {
		r, doc, err := t.next()
		if errors.Is(err, io.EOF) && len(t.rows) == 0 {
			return noRows(g.file)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		text := trim(r.cell(t.text))
		if text == "" {
			if t.losesData(r) {
				return errorAt(g.file, r.at, "the text in column %q is empty; fill it in or delete the row", g.name(t.text))
			}
			continue
		}
		if len(t.rows) == MaxRows {
			return errorAt(g.file, r.at, "more than %d rows; use a part of them", MaxRows)
		}
		if !g.json && r.size() > 2*len(text) { // or the whole line would stay in memory
			text = strings.Clone(text)
		}
		t.rows, t.places = append(t.rows, Row{Text: text, Doc: doc, Line: r.at.number()}), append(t.places, r.at)
		for _, c := range t.lists {
			id, err := t.labels.add(r.cell(c), r.kind(c), r.at)
			if err != nil {
				return errorAt(g.file, r.at, "%v; correct column %q, or name another with --%s", err, g.name(c), labelsOption)
			}
			t.cells = append(t.cells, id)
		}
		for c := sampled; c < len(r.cells) && !t.settled; c++ {
			if readMark(r.cells[c]) == ticked {
				return errorAt(g.file, r.at, "there is a tick in %q, a column that the first rows lack; add that column to the top of the file", g.name(c))
			}
		}
		marks := make([]mark, len(t.ticks))
		for i, c := range t.ticks {
			marks[i] = t.tally[i].add(r.cell(c), tickNames[i], r.at)
		}
		t.marks = append(t.marks, marks)
	}
}

// losesData reports whether a row without text is more than a spacer or a row of an unused form.
func (t *labelledTable) losesData(r row) bool {
	if len(t.lists) == 1 && trim(r.cell(t.lists[0])) == NoLabels {
		return false
	}
	return slices.ContainsFunc(r.cells, isProse) ||
		slices.ContainsFunc(t.lists, func(c int) bool { return !blank(r.cell(c)) }) ||
		slices.ContainsFunc(t.ticks, func(c int) bool { return readMark(r.cell(c)) == ticked })
}

// fillMerges gives a merged label cell to every row that it spans.
func (t *labelledTable) fillMerges() {
	if t.grid.merges == nil {
		return
	}
	for _, m := range t.grid.merges() {
		top := sort.Search(len(t.rows), func(i int) bool { return t.rows[i].Line >= m.top })
		if top == len(t.rows) || t.rows[top].Line != m.top {
			continue
		}
		list, tick := slices.Index(t.lists, m.column), slices.Index(t.ticks, m.column)
		for i := top + 1; i < len(t.rows) && t.rows[i].Line <= m.bottom; i++ {
			if list >= 0 {
				t.cells[i*len(t.lists)+list] = t.cells[top*len(t.lists)+list]
			} else if tick >= 0 {
				t.marks[i][tick] = t.marks[top][tick]
			}
		}
	}
}

func (t *labelledTable) resolveLabels() error {
	t.fillMerges()
	labelsOf, err := t.labels.resolve(t.grid.file)
	if err != nil {
		return err
	}
	tickNames := t.grid.names(t.ticks)
	var unlabelled []place
	for i := range t.rows {
		labels, answered := []string{}, false
		add := func(label string) {
			if answered = true; !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
		for _, id := range t.cells[i*len(t.lists):][:len(t.lists)] {
			if id != emptyCell {
				answered = true
				for _, label := range labelsOf[id] {
					add(label)
				}
			}
		}
		crosses := 0
		for j, m := range t.marks[i] {
			switch m {
			case ticked:
				add(tickNames[j])
			case crossed:
				crosses++
			}
		}
		if !answered && (crosses == 0 || crosses < len(t.ticks)) {
			unlabelled = append(unlabelled, t.places[i])
		}
		t.rows[i].Labels = labels
	}
	return t.refuseUnlabelled(unlabelled)
}

func (t *labelledTable) refuseUnlabelled(places []place) error {
	if len(places) == 0 {
		return nil
	}
	others := ""
	if len(places) > 1 {
		var first []string
		for _, at := range places[1:min(len(places), 5)] {
			first = append(first, at.String())
		}
		others = fmt.Sprintf(", like %d more (%s)", len(places)-1, strings.Join(first, ", "))
	}
	negative := "write " + NoLabels
	if len(t.lists) == 0 {
		negative = "put 0 or × in every label's column"
	}
	return errorAt(t.grid.file, places[0], "this row has no label%s; give it one, %s if none applies, or move it to a file of unlabelled rows", others, negative)
}
