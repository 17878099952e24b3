package metrics

import (
	"context"
	"fmt"
	"io"
	"iter"

	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
)

// Report is a model's figures on some rows. All lie between 0 and 1.
type Report struct {
	Rows    int           `json:"rows"`
	MacroF1 float64       `json:"macro_f1"`
	MicroF1 float64       `json:"micro_f1"`
	ECE     float64       `json:"ece"` // see Calibration.ECE; 0 in a report that was made without scores
	Labels  []LabelReport `json:"labels"`
}

// LabelReport is one label's figures.
type LabelReport struct {
	Label     string  `json:"label"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Support   int     `json:"support"`
	Unknown   bool    `json:"unknown,omitempty"` // the model lacks this label, so each use is a miss
}

// Evaluate classifies each row as one unit and compares the answer with its labels.
func Evaluate(ctx context.Context, model *classifier.Classifier, rows []labelled.Row) (Report, error) {
	rule := RuleOf(model.Info())
	labels, chosen := labelled.NewLabels(rule.Labels), make([][]int, 0, len(rows))
	var calibration Calibration
	for chunk := range chunks(rows) {
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		scores, err := model.Scores(labelled.Texts(chunk))
		if err != nil {
			return Report{}, err
		}
		for i, placed := range rule.place(chunk, scores) {
			calibration.Add(labels.Numbers(chunk[i].Labels), placed)
			chosen = append(chosen, rule.choose(placed))
		}
	}
	report := Compare(rule.Labels, rows, chosen).Report()
	report.ECE = calibration.ECE()
	return report, nil
}

// Comparison sets each row's labels beside those chosen for it.
type Comparison struct {
	Labels       []string // the model's, then those that only the rows have
	Known        int      // how many are the model's
	Gold, Chosen [][]int  // (rows)
}

// Compare takes each row's chosen labels as indices into known.
func Compare(known []string, rows []labelled.Row, chosen [][]int) Comparison {
	labels, gold := labelled.NewLabels(known), make([][]int, len(rows))
	for i, row := range rows {
		gold[i] = labels.Add(row.Labels)
	}
	return Comparison{labels.Names, len(known), gold, chosen}
}

// Tally counts every row.
func (c Comparison) Tally() Tally {
	tally := make(Tally, len(c.Labels))
	for row, gold := range c.Gold {
		tally.Add(gold, c.Chosen[row])
	}
	return tally
}

// Report gives the comparison's figures.
func (c Comparison) Report() Report {
	tally := c.Tally()
	report := Report{Rows: len(c.Gold), MacroF1: tally.MacroF1(), MicroF1: tally.MicroF1()}
	for i, n := range tally {
		report.Labels = append(report.Labels, LabelReport{c.Labels[i], n.Precision(), n.Recall(), n.F1(), n.Support(), i >= c.Known})
	}
	return report
}

// chunks bounds the work between two chances to stop, without cutting a report.
func chunks(rows []labelled.Row) iter.Seq[[]labelled.Row] {
	return func(yield func([]labelled.Row) bool) {
		for len(rows) > 0 {
			n := min(len(rows), 128)
			for n < len(rows) && rows[n].Doc != "" && rows[n].Doc == rows[n-1].Doc {
				n++
			}
			if !yield(rows[:n]) {
				return
			}
			rows = rows[n:]
		}
	}
}

// Print writes the report as a table in percent, leaving out labels that the rows do not have.
// Names come last, where their width on screen cannot upset the columns.
func (r Report) Print(w io.Writer) {
	fmt.Fprintln(w, "precision  recall     F1    rows  label")
	for _, l := range r.Labels {
		name := l.Label
		if l.Unknown {
			name += " (unknown to the model)"
		}
		if l.Support > 0 {
			fmt.Fprintf(w, "%9.1f %7.1f %6.1f %7d  %s\n", 100*l.Precision, 100*l.Recall, 100*l.F1, l.Support, name)
		}
	}
	fmt.Fprintf(w, "\nmacro F1 %.1f, micro F1 %.1f, %d rows\n", 100*r.MacroF1, 100*r.MicroF1, r.Rows)
}
