// Package inspect describes labelled rows: their labels, lengths and duplicates, and what they
// share with other files.
package inspect

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"shiwake/shared/labelled"
	"shiwake/shared/modelfile"
)

const topPairs = 20

// Summary is all that is known about one file.
type Summary struct {
	Rows       int            `json:"rows"`
	Reports    int            `json:"reports"`
	Unit       modelfile.Unit `json:"unit"`
	Labels     map[string]int `json:"labels"`
	NoLabel    int            `json:"rows_without_labels"`
	Several    int            `json:"rows_with_several_labels"`
	Pairs      []Pair         `json:"pairs"` // the most frequent
	Lengths    Lengths        `json:"lengths"`
	Duplicates int            `json:"duplicates"` // rows whose text is also in an earlier row
	Conflicts  []Conflict     `json:"conflicts"`
	Overlaps   []Overlap      `json:"overlaps"`
}

// Pair is two labels that occur on the same rows.
type Pair struct {
	Labels [2]string `json:"labels"`
	Rows   int       `json:"rows"`
}

// Lengths are in characters.
type Lengths struct {
	Shortest int `json:"shortest"`
	Median   int `json:"median"`
	P95      int `json:"p95"`
	Longest  int `json:"longest"`
}

// Conflict is one text that has different labels on different rows.
type Conflict struct {
	Text     string    `json:"text"`
	Variants []Variant `json:"variants"`
}

// Variant is one of the ways in which a text is labelled.
type Variant struct {
	Labels []string `json:"labels"`
	Lines  []int    `json:"lines"`
}

// Overlap is what two files share.
type Overlap struct {
	Files   [2]string `json:"files"`
	Lines   []int     `json:"lines"`   // of the second file, whose text is in the first
	Reports []string  `json:"reports"` // ids that both files use
}

// File is rows with the name of their file.
type File struct {
	Name string
	Rows []labelled.Row
}

// Describe summarises the first file, which must have rows, and compares every two files.
// Texts count as the same when the model would read them alike.
func Describe(files []File) Summary {
	rows := files[0].Rows
	indexes := make([]index, len(files))
	for i, file := range files {
		indexes[i] = newIndex(file)
	}
	s := Summary{
		Rows: len(rows), Reports: len(indexes[0].docs), Unit: labelled.Unit(rows), Lengths: lengths(rows),
		Labels: map[string]int{}, Duplicates: len(rows) - len(indexes[0].first), Conflicts: indexes[0].conflicts(),
	}
	s.countLabels(rows)
	for i, first := range indexes {
		for _, second := range indexes[i+1:] {
			s.Overlaps = append(s.Overlaps, first.overlap(second))
		}
	}
	return s
}

func (s *Summary) countLabels(rows []labelled.Row) {
	together := map[[2]string]int{}
	for _, row := range rows {
		if len(row.Labels) == 0 {
			s.NoLabel++
		} else if len(row.Labels) > 1 {
			s.Several++
		}
		for i, a := range row.Labels {
			s.Labels[a]++
			for _, b := range row.Labels[:i] {
				together[[2]string{min(a, b), max(a, b)}]++
			}
		}
	}
	for labels, n := range together {
		s.Pairs = append(s.Pairs, Pair{labels, n})
	}
	slices.SortFunc(s.Pairs, func(a, b Pair) int {
		return cmp.Or(b.Rows-a.Rows, slices.Compare(a.Labels[:], b.Labels[:]))
	})
	s.Pairs = s.Pairs[:min(len(s.Pairs), topPairs)]
}

func lengths(rows []labelled.Row) Lengths {
	n := make([]int, len(rows))
	for i, row := range rows {
		n[i] = utf8.RuneCountInString(row.Text)
	}
	slices.Sort(n)
	percentile := func(p int) int { return n[(len(n)*p+99)/100-1] }
	return Lengths{n[0], percentile(50), percentile(95), percentile(100)}
}
