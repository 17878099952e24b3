// Package evalreport writes a model's evaluation as one HTML file that needs no script or network.
package evalreport

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"shiwake/shared/adapt"
	"shiwake/shared/labelled"
	"shiwake/shared/metrics"
	"shiwake/shared/refit"
	"shiwake/shared/seen"
)

//go:embed report.html
var source string

const (
	drawnLabels = 6
	worstErrors = 30
)

// Report is all that the page shows.
type Report struct {
	Data, Model string // their files' names
	metrics.Report
	Seen                         bool
	Macro, Micro                 *metrics.Interval // nil with too few reports to draw from
	PerLabel                     []label
	Bands                        []band
	Curves, Calibrated, Learning plot
	Errors                       int
	Worst                        []mistake
}

type label struct {
	metrics.LabelReport
	Intervals        [3]metrics.Interval // of precision, recall and F1
	AveragePrecision float64
}

// band is the labels that have about as many rows.
type band struct {
	Rows  string
	Tally metrics.Tally
}

type mistake struct {
	labelled.Row
	Missed, Added []string
	cost          float64
}

// New works out the figures.
func New(ctx context.Context, data, model string, e adapt.Encoded) (*Report, error) {
	a := e.Answers()
	r := &Report{Data: data, Model: model, Report: a.Report(), Seen: seen.Check(e.Model.Origin.Training, e.Rows) == seen.Seen}
	if groups, count := e.Groups(); count >= refit.Folds {
		macro, micro := a.Bootstrap(groups)
		r.Macro, r.Micro = &macro, &micro
	}
	r.addLabels(a)
	r.addBands(a.Tally())
	r.addErrors(e.Rows, a)

	var bins []point
	calibration := a.Calibration(a.Scores)
	r.ECE = calibration.ECE()
	for _, bin := range calibration.Bins() {
		bins = append(bins, point{bin.Score, bin.Right, fmt.Sprintf("%d scores, %s%% right", bin.Count, percent(bin.Right))})
	}
	r.Calibrated = plot{"Score, %", "Share that is right, %", 100, []series{
		{"This model", bins}, {"Perfect calibration", []point{{}, {X: 1, Y: 1}}},
	}}
	trials, err := e.LearningCurve(ctx)
	r.addLearning(trials)
	return r, err
}

func (r *Report) addLabels(a metrics.Answers) {
	tally := a.Tally()
	order := make([]int, len(tally))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return tally[j].Support() - tally[i].Support() })
	r.Curves = plot{"Recall, %", "Precision, %", 100, []series{steps("All labels", a.PrecisionRecall(a.Scores, 0, len(tally)))}}
	for _, i := range order {
		if tally[i] == (metrics.Counts{}) {
			continue
		}
		curve := a.PrecisionRecall(a.Scores, i, i+1)
		precision, recall, f1 := tally[i].Intervals()
		r.PerLabel = append(r.PerLabel, label{r.Labels[i], [3]metrics.Interval{precision, recall, f1}, curve.AveragePrecision()})
		if len(r.Curves.Series) <= drawnLabels && curve != nil {
			r.Curves.Series = append(r.Curves.Series, steps(a.Labels[i], curve))
		}
	}
}

// steps draws a curve with no more points than can be told apart.
func steps(name string, curve metrics.Curve) series {
	s, recall := series{Name: name}, 0.0
	for i, p := range curve {
		if p.Recall-recall >= 0.002 || i == len(curve)-1 {
			s.Points = append(s.Points, point{X: recall, Y: p.Precision}, point{X: p.Recall, Y: p.Precision})
			recall = p.Recall
		}
	}
	return s
}

func (r *Report) addBands(tally metrics.Tally) {
	tops := []int{5, 20, 100, math.MaxInt}
	r.Bands = []band{{Rows: "1 to 5"}, {Rows: "6 to 20"}, {Rows: "21 to 100"}, {Rows: "over 100"}}
	for _, counts := range tally {
		if i, _ := slices.BinarySearch(tops, counts.Support()); counts.Support() > 0 {
			r.Bands[i].Tally = append(r.Bands[i].Tally, counts)
		}
	}
	r.Bands = slices.DeleteFunc(r.Bands, func(b band) bool { return b.Tally == nil })
}

// addErrors ranks wrong rows by the distance of their wrong labels' scores from the truth.
func (r *Report) addErrors(rows []labelled.Row, a metrics.Answers) {
	for i, row := range rows {
		m := mistake{Row: row}
		for _, l := range a.Gold[i] {
			if l >= a.Known {
				m.Missed, m.cost = append(m.Missed, a.Labels[l]+" (unknown to the model)"), m.cost+1
			} else if !slices.Contains(a.Chosen[i], l) {
				m.Missed, m.cost = append(m.Missed, fmt.Sprintf("%s %.2f", a.Labels[l], a.Scores[i][l])), m.cost+1-float64(a.Scores[i][l])
			}
		}
		for _, l := range a.Chosen[i] {
			if !slices.Contains(a.Gold[i], l) {
				m.Added, m.cost = append(m.Added, fmt.Sprintf("%s %.2f", a.Labels[l], a.Scores[i][l])), m.cost+float64(a.Scores[i][l])
			}
		}
		if m.Missed != nil || m.Added != nil {
			r.Worst = append(r.Worst, m)
		}
	}
	slices.SortStableFunc(r.Worst, func(a, b mistake) int { return cmp.Compare(b.cost, a.cost) })
	r.Errors, r.Worst = len(r.Worst), r.Worst[:min(len(r.Worst), worstErrors)]
}

func (r *Report) addLearning(trials []adapt.Trial) {
	if trials == nil {
		return
	}
	end := float64(4 * (trials[len(trials)-1].TrainingRows/4 + 1)) // so that the ticks are whole rows
	macro, micro := series{Name: "Macro F1"}, series{Name: "Micro F1"}
	for _, t := range trials {
		at := func(f1 float64) point {
			return point{float64(t.TrainingRows) / end, f1, fmt.Sprintf("%d rows: %s", t.TrainingRows, percent(f1))}
		}
		macro.Points, micro.Points = append(macro.Points, at(t.MacroF1)), append(micro.Points, at(t.MicroF1))
	}
	r.Learning = plot{"Rows learned from", "F1, %", end, []series{macro, micro}}
}

// Write writes the page.
func (r *Report) Write(w io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{"percent": percent}).Parse(source)
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}

func percent(share float64) string { return fmt.Sprintf("%.1f", 100*share) }
