package labelled

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// RareRows is the most rows that a rare label has.
const RareRows = 20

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
func LabelsOf(rows []Row) *Labels {
	l := NewLabels(nil)
	for _, row := range rows {
		l.Add(row.Labels)
	}
	return l
}

// Add is Numbers, after giving new names the next numbers.
func (l *Labels) Add(names []string) []int {
	for _, name := range names {
		key := LabelKey(name)
		if _, ok := l.numbers[key]; !ok {
			l.numbers[key], l.Names = len(l.Names), append(l.Names, name)
		}
	}
	return l.Numbers(names)
}

// Numbers returns the distinct numbers of the names that have one.
func (l *Labels) Numbers(names []string) (numbers []int) {
	for _, name := range names {
		if n, ok := l.numbers[LabelKey(name)]; ok && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// LabelKey is equal for label names that differ only by width or stray spaces.
func LabelKey(name string) string {
	words := strings.FieldsFunc(norm.NFC.String(width.Fold.String(name)), func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' })
	var key strings.Builder
	for i, word := range words {
		// Only Latin words need a space between them; in 原　因 it is padding.
		if i > 0 && word[0] <= unicode.MaxASCII && words[i-1][len(words[i-1])-1] <= unicode.MaxASCII {
			key.WriteByte(' ')
		}
		key.WriteString(word)
	}
	return key.String()
}
