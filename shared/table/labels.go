package table

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"shiwake/shared/labelled"
)

var errTooManyLabels = fmt.Errorf("more than %d different labels", MaxLabels)

// emptyCell is the number of a label cell with nothing in it.
const emptyCell = -1

// labelCells turns a file's label cells into labels. Each different cell is parsed once.
type labelCells struct {
	number map[string]int32
	cells  []labelCell
	pieces map[string]*piece // by spelling
	order  []*piece          // as first met
	listed bool              // some cell has a comma or a major separator between labels
	single int               // pieces without a joiner, which are surely labels
}

type labelCell struct {
	pieces []*piece
	rows   int
}

// piece is what stands between separators: one label, or several with a joiner between them.
type piece struct {
	spelling string
	at       place // where it first occurs
	whole    bool  // it was written in a JSON list, so it is one label
	rows     int
	labels   []string
}

// add notes one row's cell and returns its number. The kind is 0 outside JSON.
func (l *labelCells) add(cell string, kind jsontext.Kind, at place) (int32, error) {
	cell = trim(cell)
	if cell == "" || kind == 0 && isPlaceholder(cell) {
		return emptyCell, nil
	}
	n, seen := l.number[cell]
	if !seen {
		if l.number == nil {
			l.number, l.pieces = map[string]int32{}, map[string]*piece{}
		}
		cell = strings.Clone(cell)
		pieces, err := l.parse(cell, kind, at)
		if err != nil {
			return emptyCell, err
		}
		n = int32(len(l.cells))
		l.number[cell], l.cells = n, append(l.cells, labelCell{pieces: pieces})
	}
	l.cells[n].rows++
	return n, nil
}

func (l *labelCells) parse(cell string, kind jsontext.Kind, at place) (pieces []*piece, err error) {
	spellings, whole := []string{cell}, true
	switch kind {
	case '[', '{':
		spellings, err = jsonList(cell)
	case 0:
		if spellings, whole = spelledList(cell); !whole {
			spellings = l.split(cell)
		}
	}
	for _, spelling := range spellings {
		p := l.pieces[spelling]
		if p == nil {
			p = &piece{spelling: spelling, at: at}
			l.pieces[spelling], l.order = p, append(l.order, p)
			if whole || !strings.ContainsAny(spelling, strings.Join(joiners, "")) {
				l.single++
			}
		}
		p.whole = p.whole || whole
		pieces = append(pieces, p)
	}
	if l.single > 2*MaxLabels { // leaves room for other spellings; resolve counts exactly
		return nil, errTooManyLabels
	}
	return pieces, err
}

func (l *labelCells) split(cell string) []string {
	if len(cell) > 2 && cell[0] == '[' && strings.IndexByte(cell, ']') == len(cell)-1 && strings.ContainsAny(cell, commas) {
		cell = cell[1 : len(cell)-1]
	}
	var parts []string
	major := splitAt(cell, majorSeparators)
	for _, part := range major {
		if len(major) > 1 && strings.Contains(part, ", ") {
			parts = append(parts, part)
		} else {
			parts = append(parts, splitAt(part, commas)...)
		}
	}
	l.listed = l.listed || len(parts) > 1
	return parts
}

// resolve returns the labels of each numbered cell.
func (l *labelCells) resolve(file string) ([][]string, error) {
	l.rejoin()
	for _, cell := range l.cells {
		for _, p := range cell.pieces {
			p.rows += cell.rows
		}
	}
	l.order = slices.DeleteFunc(l.order, func(p *piece) bool { return p.rows == 0 })
	if err := l.splitJoined(file); err != nil {
		return nil, err
	}
	if err := l.unifySpellings(file); err != nil {
		return nil, err
	}
	labels := make([][]string, len(l.cells))
	for n, cell := range l.cells {
		for _, p := range cell.pieces {
			labels[n] = append(labels[n], p.labels...)
		}
	}
	return labels, nil
}

// rejoin undoes the split of a cell at its commas if another cell showed it to be one name.
func (l *labelCells) rejoin() {
	for cell, n := range l.number {
		if p := l.pieces[cell]; p != nil {
			l.cells[n].pieces = []*piece{p}
		}
	}
}

// splitJoined decides for each piece with a joiner whether it is one label or several, by whether
// its parts are labels elsewhere in the file.
func (l *labelCells) splitJoined(file string) error {
	known := map[string]bool{}
	for _, p := range l.order {
		known[labelled.LabelKey(p.spelling)] = true
		p.labels = []string{p.spelling}
	}
	for _, joiner := range joiners {
		var joined, doubtful, strange []*piece // all, some and none of their parts are known
		for _, p := range l.order {
			// Where commas separate labels, React Native is one even beside React and Native.
			if p.whole || len(p.labels) > 1 || l.listed && isASCII(p.spelling) && joiner != commas {
				continue
			}
			parts := splitAt(p.spelling, joiner)
			unknown := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return known[labelled.LabelKey(part)] })
			switch {
			case len(parts) < 2:
			case len(unknown) == 0:
				joined = append(joined, p)
			case l.listed:
			case len(unknown) < len(parts):
				doubtful = append(doubtful, p)
			default:
				strange = append(strange, p)
			}
		}
		const habit = 3 // so many joined pieces make the joiner this file's separator
		space := strings.Contains(joiner, " ")
		if len(joined) >= habit {
			if joined = append(joined, doubtful...); space {
				joined = append(joined, strange...)
			}
			doubtful = nil
		}
		for _, p := range doubtful {
			if len(joined) > 0 || !space || !isASCII(p.spelling) { // Small Business beside Business is no sign
				return errorAt(file, p.at, `%[1]q could be one label or several; put commas between labels, or write [%[1]q] if it is one`, excerpt(p.spelling, MaxLabelLength))
			}
		}
		for _, p := range joined {
			p.labels = splitAt(p.spelling, joiner)
		}
	}
	return nil
}

// unifySpellings gives each label the spelling that most rows use.
func (l *labelCells) unifySpellings(file string) error {
	rows := map[string]int{}
	for _, p := range l.order {
		for i, label := range p.labels {
			if utf8.RuneCountInString(label) > MaxLabelLength {
				return errorAt(file, p.at, "the label %q is longer than %d characters; correct it, or name the labels' column with --%s",
					excerpt(label, 30), MaxLabelLength, labelsOption)
			}
			p.labels[i] = norm.NFC.String(label)
			rows[p.labels[i]] += p.rows
		}
	}
	commonest := map[string]string{}
	for _, p := range l.order {
		for _, label := range p.labels {
			if key := labelled.LabelKey(label); rows[label] > rows[commonest[key]] {
				commonest[key] = label
			}
		}
		if len(commonest) > MaxLabels {
			return errorAt(file, p.at, "%v; remove the rarest, or name the labels' column with --%s", errTooManyLabels, labelsOption)
		}
	}
	for _, p := range l.order {
		for i, label := range p.labels {
			p.labels[i] = commonest[labelled.LabelKey(label)]
		}
	}
	return nil
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}
