package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"shiwake/shared/labelled"
	"shiwake/shared/metrics"
	"shiwake/shared/refit"
)

// measure is one column's figure, from 0 to 1.
type measure struct {
	name string
	of   func(metrics.Tally) float64
}

func (t comparison) print(w io.Writer, rows []row) error {
	test, err := read(t.test)
	if err != nil {
		return err
	}
	groups, _ := refit.Groups(labelled.Docs(test), labelled.Texts(test))
	own := func(a answers) metrics.Comparison { return a.Own }
	labels := rows[0].seeds[0].Own.Labels
	if t.rare {
		measures, err := withRareLabels(t.rows.Data, labels)
		if err != nil {
			return err
		}
		printGains(w, "At 0.5", rows, groups, own, measures...)
		printGains(w, "Tuned thresholds", rows, groups, func(a answers) metrics.Comparison { return a.Tuned }, measures...)
	} else {
		printGains(w, "", rows, groups, own, measure{"Mean F", metrics.Tally.MacroF1})
		printLabels(w, rows, labels)
	}
	printHeader(w, "", "Setting chosen on dev", "Dev F1 by epoch")
	for _, r := range rows {
		var curve []string
		for _, f1 := range r.devF1 {
			curve = append(curve, fmt.Sprintf("%.1f", 100*f1))
		}
		printLine(w, r.name, "`"+r.setting+"`", strings.Join(curve, " "))
	}
	return nil
}

func withRareLabels(trainingRows string, labels []string) ([]measure, error) {
	rows, err := read(trainingRows)
	uses := map[string]int{}
	for _, row := range rows {
		for _, label := range row.Labels {
			uses[label]++
		}
	}
	rare := func(all metrics.Tally) (kept metrics.Tally) {
		for i, counts := range all {
			if uses[labels[i]] <= labelled.RareRows && counts.Support() > 0 {
				kept = append(kept, counts)
			}
		}
		return kept
	}
	return []measure{
		{"Macro", metrics.Tally.MacroF1},
		{"Micro", metrics.Tally.MicroF1},
		{"Rare macro", func(t metrics.Tally) float64 { return rare(t).MacroF1() }},
		{"Rare micro", func(t metrics.Tally) float64 { return rare(t).MicroF1() }},
	}, err
}

// printGains gives mean ± standard deviation over the seeds, and the paired interval of each gain.
func printGains(w io.Writer, title string, rows []row, groups []int, pick func(answers) metrics.Comparison, measures ...measure) {
	header := []string{title}
	for _, m := range measures {
		header = append(header, m.name)
	}
	printHeader(w, header...)
	var baseline []metrics.Comparison
	for _, r := range rows {
		var seeds []metrics.Comparison
		for _, a := range r.seeds {
			seeds = append(seeds, pick(a))
		}
		cells := []string{r.name}
		for _, m := range measures {
			mean, deviation := overSeeds(seeds, m.of)
			cell := fmt.Sprintf("%.1f ± %.1f", mean, deviation)
			if baseline != nil {
				gain := pairedInterval(seeds, baseline, groups, m.of)
				cell += fmt.Sprintf(" [%+.1f, %+.1f]", 100*gain.Low, 100*gain.High)
			}
			cells = append(cells, cell)
		}
		printLine(w, cells...)
		if baseline == nil {
			baseline = seeds
		}
	}
}

func printLabels(w io.Writer, rows []row, labels []string) {
	printHeader(w, slices.Concat([]string{"Precision / recall / F"}, labels)...)
	for _, r := range rows {
		var seeds []metrics.Comparison
		for _, a := range r.seeds {
			seeds = append(seeds, a.Own)
		}
		cells := []string{r.name}
		for label := range labels {
			var figures []string
			for _, of := range []func(metrics.Counts) float64{metrics.Counts.Precision, metrics.Counts.Recall, metrics.Counts.F1} {
				mean, _ := overSeeds(seeds, func(t metrics.Tally) float64 { return of(t[label]) })
				figures = append(figures, fmt.Sprintf("%.1f", mean))
			}
			cells = append(cells, strings.Join(figures, " / "))
		}
		printLine(w, cells...)
	}
}

// overSeeds is in percent.
func overSeeds(seeds []metrics.Comparison, of func(metrics.Tally) float64) (mean, deviation float64) {
	var values []float64
	for _, c := range seeds {
		values = append(values, 100*of(c.Tally()))
	}
	return stat.MeanStdDev(values, nil)
}

func printHeader(w io.Writer, cells ...string) {
	fmt.Fprintln(w)
	printLine(w, cells...)
	fmt.Fprintln(w, strings.Repeat("|---", len(cells))+"|")
}

func printLine(w io.Writer, cells ...string) { fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|") }
