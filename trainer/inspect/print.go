package inspect

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"shiwake/shared/labelled"
)

const (
	shownLabels = 20
	shownItems  = 10
	barWidth    = 30
)

// Print writes the summary for people. Long lists are cut short, with a count of the rest.
// Names and texts are quoted, so that none can act on the terminal.
func (s Summary) Print(w io.Writer) {
	fmt.Fprintf(w, "Rows: %d; reports: %d; labels: %d; unit: %s\n", s.Rows, s.Reports, len(s.Labels), s.Unit)
	fmt.Fprintf(w, "Rows with several labels: %d; with none: %d\n", s.Several, s.NoLabel)
	fmt.Fprintf(w, "Characters in a row: shortest %d, median %d, 95%% at most %d, longest %d\n",
		s.Lengths.Shortest, s.Lengths.Median, s.Lengths.P95, s.Lengths.Longest)
	s.printLabels(w)
	if len(s.Pairs) > 0 {
		fmt.Fprintln(w, "\nRows with both labels")
	}
	for _, pair := range s.Pairs[:min(len(s.Pairs), shownItems)] {
		fmt.Fprintf(w, "%8d  %s\n", pair.Rows, list(pair.Labels[:]))
	}
	s.printConflicts(w)
	for _, o := range s.Overlaps {
		fmt.Fprintf(w, "\nRows of %s whose text is also in %s: %d%s\n", o.Files[1], o.Files[0], len(o.Lines), some("%d", o.Lines))
		fmt.Fprintf(w, "Report ids in both: %d%s\n", len(o.Reports), some("%q", o.Reports))
		if len(o.Lines)+len(o.Reports) > 0 {
			fmt.Fprintln(w, "A model that learns from one of these files may score too well on the other. Keep each text and report in one.")
		}
	}
}

func (s Summary) printLabels(w io.Writer) {
	names := slices.SortedFunc(maps.Keys(s.Labels), func(a, b string) int { return cmp.Or(s.Labels[b]-s.Labels[a], cmp.Compare(a, b)) })
	if len(names) == 0 {
		return
	}
	fmt.Fprintln(w, "\nRows with each label")
	for _, name := range names[:min(len(names), shownLabels)] {
		fmt.Fprintf(w, "%8d  %s  %q\n", s.Labels[name], bar(s.Labels[name], s.Labels[names[0]]), name)
	}
	if len(names) > shownLabels {
		fmt.Fprintf(w, "and %d more, which --json lists\n", len(names)-shownLabels)
		s.printTail(w)
	}
	if rare := slices.IndexFunc(names, func(name string) bool { return s.Labels[name] <= labelled.RareRows }); rare >= 0 {
		fmt.Fprintf(w, "Labels with at most %d rows: %d%s. Add rows for them, or merge those that mean the same.\n",
			labelled.RareRows, len(names)-rare, some("%q", names[rare:]))
	}
}

// printTail draws how many labels have how many rows.
func (s Summary) printTail(w io.Writer) {
	tops := []int{1, 2, 5, 10, labelled.RareRows, 50, 100, 1000, math.MaxInt}
	labels := make([]int, len(tops))
	for _, n := range s.Labels {
		band, _ := slices.BinarySearch(tops, n)
		labels[band]++
	}
	fmt.Fprintln(w, "\nThe long tail: labels by their number of rows")
	for band, top := range slices.Backward(tops) {
		name := fmt.Sprint(top)
		if top == math.MaxInt {
			name = fmt.Sprint("over ", tops[band-1])
		} else if band > 0 && tops[band-1]+1 < top {
			name = fmt.Sprintf("%d to %d", tops[band-1]+1, top)
		}
		fmt.Fprintf(w, "%8d  %s  %s\n", labels[band], bar(labels[band], slices.Max(labels)), name)
	}
}

func (s Summary) printConflicts(w io.Writer) {
	fmt.Fprintf(w, "\nRows that repeat a text: %d; texts with conflicting labels: %d\n", s.Duplicates, len(s.Conflicts))
	for _, c := range s.Conflicts[:min(len(s.Conflicts), shownItems)] {
		fmt.Fprintf(w, "  %.60q\n", c.Text)
		for _, v := range c.Variants[:min(len(c.Variants), shownItems)] {
			fmt.Fprintf(w, "    %s on rows%s\n", list(v.Labels), some("%d", v.Lines))
		}
	}
	if len(s.Conflicts) > 0 {
		fmt.Fprintln(w, "Give each such text one set of labels, unless its context differs. --json lists them all.")
	}
}

// bar is never empty for a count above 0.
func bar(n, most int) string {
	return fmt.Sprintf("%-*s", barWidth, strings.Repeat("#", (n*barWidth+most-1)/most))
}

func list(labels []string) string { return fmt.Sprintf("%q", labels) }

// some shows the first items in brackets.
func some[T any](format string, items []T) string {
	var shown []string
	for _, item := range items[:min(len(items), shownItems)] {
		shown = append(shown, fmt.Sprintf(format, item))
	}
	if len(items) == 0 {
		return ""
	} else if len(items) > shownItems {
		shown = append(shown, "...")
	}
	return " (" + strings.Join(shown, ", ") + ")"
}
