package decide

import (
	"fmt"
	"io"

	"shiwake/shared/choice"
	"shiwake/shared/labelled"
	"shiwake/shared/metrics"
)

// fewestRare is the number of rare labels that the dev rows need for their mean to be more than noise.
const fewestRare = 10

// Quality is measured on the dev rows.
type Quality struct {
	Rows             int
	MacroF1, MicroF1 float64 // between 0 and 1
	RareMacroF1      float64 // 0 if the rows have too few rare labels
	ECE              float64
	LogLoss          float64 // in nats, summed over the rows

	thresholds []float32
}

// Beats reports whether q's log loss is lower by enough to be worth a larger file.
func (q Quality) Beats(other Quality) bool {
	const leastNats, leastShare = 1, 0.01
	return other.LogLoss-q.LogLoss > max(leastNats, leastShare*other.LogLoss)
}

// Figures is the finished model's quality, and how it came about.
type Figures struct {
	Quality
	Steps []Step
}

// Step is the quality with one more part, on top of the earlier ones that were used.
type Step struct {
	Name string
	Used bool
	Quality
}

// Print writes a line for each step.
func (f Figures) Print(w io.Writer) {
	for _, s := range f.Steps {
		fmt.Fprintf(w, "  %-23s dev macro F1 %.1f, micro F1 %.1f", s.Name, 100*s.MacroF1, 100*s.MicroF1)
		if f.RareMacroF1 > 0 {
			fmt.Fprintf(w, ", rare labels %.1f", 100*s.RareMacroF1)
		}
		fmt.Fprintf(w, ", calibration error %.3f", s.ECE)
		if !s.Used {
			fmt.Fprint(w, "; not used, since the gain is too small or unsure")
		}
		fmt.Fprintln(w)
	}
}

func (j judge) measure(scores [][]float32) (q Quality) {
	q.Rows, q.LogLoss, q.thresholds = len(scores), j.scored(scores).LogLoss(), j.scored(scores).Calibrated(j.taught)
	chosen := make([][]int, len(scores))
	for i, row := range scores {
		chosen[i] = choice.Choose(row, q.thresholds, j.model.NeverEmpty)
	}
	comparison := metrics.Compare(j.model.Labels, j.rows, chosen)
	tally := comparison.Tally()
	q.MacroF1, q.MicroF1, q.ECE = tally.MacroF1(), tally.MicroF1(), comparison.Calibration(scores).ECE()
	var rare metrics.Tally
	for label, counts := range tally {
		if counts.Support() > 0 && (label >= comparison.Known || j.taught[label] <= labelled.RareRows) {
			rare = append(rare, counts)
		}
	}
	if len(rare) >= fewestRare {
		q.RareMacroF1 = rare.MacroF1()
	}
	return q
}
