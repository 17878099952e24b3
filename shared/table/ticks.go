package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// mark is what a cell says in a column that stands for one label.
type mark uint8

const (
	unmarked mark = iota
	ticked
	crossed
	letterX // a tick in English forms, a cross beside ○
	notAMark
)

var marks = func() map[string]mark {
	marks := map[string]mark{}
	for m, spellings := range map[mark]string{
		ticked:   "true yes y ★ * ✓ ✔ ☑ ✅ √ レ ○ 〇 ◯ ● ◎ ⚪ ⭕ ■ o 有 有り あり はい 該当",
		crossed:  "false no n × ✕ ✖ ✗ ✘ ❌ 無 無し なし いいえ 非該当",
		unmarked: "- ー ― — – − ‐ ☐ □",
		letterX:  "x",
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			marks[spelling] = m
		}
	}
	return marks
}()

func readMark(cell string) mark {
	switch cell { // nearly every cell of a wide table
	case "":
		return unmarked
	case "0":
		return crossed
	}
	const longestMark = 15 // bytes
	if cell = trim(cell); cell == "" {
		return unmarked
	} else if len(cell) > longestMark {
		return notAMark
	}
	cell = strings.ToLower(norm.NFKC.String(strings.TrimRight(cell, "\ufe0e\ufe0f")))
	if m, ok := marks[cell]; ok {
		return m
	}
	switch n, err := strconv.ParseFloat(cell, 64); {
	case err == nil && n == 1:
		return ticked
	case err == nil && n == 0:
		return crossed
	}
	return notAMark
}

// tally counts the marks in a column.
type tally struct {
	count      [notAMark + 1]int
	stranger   string // the first cell that is not a mark
	strangerAt place
}

func (t *tally) add(cell, label string, at place) mark {
	m := readMark(cell)
	if m == notAMark && trim(cell) == label {
		m = ticked
	}
	if t.count[m]++; m == notAMark && t.count[m] == 1 {
		t.stranger, t.strangerAt = excerpt(cell, 20), at
	}
	return m
}

// isTicks reports whether the column was meant as ticks, even if some cell is not one.
func (t tally) isTicks() bool {
	positive := t.count[ticked] + t.count[letterX]
	mostly := positive+t.count[crossed] >= t.count[notAMark]
	oneSign := utf8.RuneCountInString(t.stranger) == 1
	symbol := oneSign && strings.ContainsFunc(t.stranger, unicode.IsSymbol)
	return t.count[notAMark] == 0 || symbol || mostly && (positive > 0 || oneSign)
}

func (t tally) isEmpty() bool { return slices.Max(t.count[ticked:]) == 0 }

// holdsTicks judges a column by the first rows.
func (g *grid) holdsTicks(c int) bool {
	var t tally
	for _, r := range g.sample {
		t.add(r.cell(c), g.name(c), r.at)
	}
	return t.isTicks()
}

// settleColumns keeps the nominated columns that turned out to hold labels.
func (t *labelledTable) settleColumns() error {
	g := t.grid
	if len(t.ticks) == 1 && slices.Equal(t.lists, t.ticks) { // one named column, read both ways
		if t.tally[0].count[notAMark] > 0 {
			return t.keepTicks(nil)
		}
		t.lists, t.cells = nil, nil
	}
	var kept []int // indexes into t.ticks
	for i, tally := range t.tally {
		if !tally.isEmpty() && (t.settled || tally.isTicks()) {
			kept = append(kept, i)
		}
	}
	if !t.settled {
		// One column of ticks beside unknown columns is as likely to be "checked" as a label.
		switch several := len(kept) > 1; {
		case several && len(t.lists) > 0:
			return g.choice(labelsOption, "the labels could be in %s or in the columns of ticks", quoted(g.names(t.lists)))
		case !several && len(t.lists) == 0:
			return g.choice(labelsOption, "cannot tell which column holds the labels")
		case !several:
			kept = nil
		}
		if err := t.checkListsAgree(); err != nil {
			return err
		}
	}
	for _, i := range kept {
		name := g.header()[t.ticks[i]]
		if tally := t.tally[i]; tally.count[notAMark] > 0 {
			return errorAt(g.file, tally.strangerAt, "%q in column %q is not a tick; write ○ or 1, or leave it empty, or list the labels' columns with --%s",
				tally.stranger, g.name(t.ticks[i]), labelsOption)
		} else if name == "" {
			return g.choice(labelsOption, "column %s has ticks but no name", letter(t.ticks[i]))
		}
	}
	if len(kept) > MaxLabels {
		return g.choice(labelsOption, "%v", errTooManyLabels)
	}
	return t.keepTicks(kept)
}

// keepTicks drops the other columns, and decides what x means.
func (t *labelledTable) keepTicks(kept []int) error {
	var anyTick, anyX, xBesideTick bool
	columns := make([]int, len(kept))
	for j, i := range kept {
		tick, x := t.tally[i].count[ticked] > 0, t.tally[i].count[letterX] > 0
		anyTick, anyX, xBesideTick = anyTick || tick, anyX || x, xBesideTick || tick && x
		columns[j] = t.ticks[i]
	}
	x := ticked
	if xBesideTick {
		x = crossed
	} else if anyTick && anyX {
		return t.grid.choice(labelsOption, `"x" could mean yes or no, since other columns have other ticks; write ○ for yes and × for no, or list only the labels' columns`)
	}
	for r, marks := range t.marks {
		for j, i := range kept {
			if marks[j] = marks[i]; marks[j] == letterX {
				marks[j] = x
			}
		}
		t.marks[r] = marks[:len(kept)]
	}
	t.ticks = columns
	return nil
}
