package metrics

import (
	"fmt"
	"io"
	"iter"

	"shiwake/shared/classifier"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
)

// Report is a model's figures on some rows. All lie between 0 and 1.
type Report struct {
	Rows    int           `json:"rows"`
	MacroF1 float64       `json:"macro_f1"`
	MicroF1 float64       `json:"micro_f1"`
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
func Evaluate(model *classifier.Classifier, rows []table.Row) (Report, error) {
	labels := dataset.NewLabels(model.Info().Labels)
	known := len(labels.Names)
	for _, row := range rows {
		labels.Add(row.Labels)
	}
	tally := make(Tally, len(labels.Names))
	for chunk := range chunks(rows) {
		results, err := model.Classify(dataset.Texts(chunk), classifier.Options{NoSplit: true, Docs: dataset.Docs(chunk)})
		if err != nil {
			return Report{}, err
		}
		for i, row := range chunk {
			tally.Add(labels.Numbers(row.Labels), labels.Numbers(results[i].Labels))
		}
	}
	report := Report{Rows: len(rows), MacroF1: tally.MacroF1(), MicroF1: tally.MicroF1()}
	for i, c := range tally {
		report.Labels = append(report.Labels, LabelReport{labels.Names[i], c.Precision(), c.Recall(), c.F1(), c.Support(), i >= known})
	}
	return report, nil
}

// chunks bounds the results held at once, without cutting a report.
func chunks(rows []table.Row) iter.Seq[[]table.Row] {
	return func(yield func([]table.Row) bool) {
		for len(rows) > 0 {
			n := min(len(rows), 1024)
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
