package dataset

import (
	"slices"

	"shiwake/shared/table"
)

// Labels numbers label names. Names that differ only by width or spaces share a number.
type Labels struct {
	Names   []string
	numbers map[string]int
}

// NewLabels numbers the names in order.
func NewLabels(names []string) *Labels {
	l := &Labels{numbers: map[string]int{}}
	l.Add(names)
	return l
}

// LabelsOf numbers the labels of the rows in the order in which they first appear.
func LabelsOf(rows []table.Row) *Labels {
	l := NewLabels(nil)
	for _, row := range rows {
		l.Add(row.Labels)
	}
	return l
}

// Add is Numbers, after giving new names the next numbers.
func (l *Labels) Add(names []string) []int {
	for _, name := range names {
		key := table.LabelKey(name)
		if _, ok := l.numbers[key]; !ok {
			l.numbers[key], l.Names = len(l.Names), append(l.Names, name)
		}
	}
	return l.Numbers(names)
}

// Numbers returns the distinct numbers of the names that have one.
func (l *Labels) Numbers(names []string) (numbers []int) {
	for _, name := range names {
		if n, ok := l.numbers[table.LabelKey(name)]; ok && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
