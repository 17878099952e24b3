package adapt

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"shiwake/shared/adapt/summary"
	"shiwake/shared/labelled"
	"shiwake/shared/metrics"
	"shiwake/shared/modelfile"
	"shiwake/shared/refit"
	"shiwake/shared/seen"
)

// refusals is the number of rows on which the model must give a label that no row has, for the
// label to count as unwanted and not just as rare.
const refusals = 5

// Inherited is a scheme that builds on the model's head. It has the rows' labels and, unless all of
// those are new, the model's other labels that the rows do not speak against.
func (e Encoded) Inherited() (s Scheme) {
	own := e.Answers()
	tally := own.Tally()
	related := slices.ContainsFunc(tally[:own.Known], func(c metrics.Counts) bool { return c.Support() > 0 })
	for label, counts := range tally {
		if label >= own.Known {
			s.Labels, s.From = append(s.Labels, own.Labels[label]), append(s.From, refit.New)
		} else if counts.Support() > 0 || related && counts.FalseAlarms < refusals {
			s.Labels, s.From = append(s.Labels, own.Labels[label]), append(s.From, label)
		}
	}
	return s
}

// Outcome is a new head with its figures and the old one's on the same rows.
type Outcome struct {
	Head
	Before, After metrics.Report // After is cross-validated
}

// Adapt fits a head on all the rows, which must pass Check.
func (e Encoded) Adapt(ctx context.Context) (Outcome, error) {
	o, scheme := Outcome{Before: e.Answers().Report()}, e.Inherited()
	groups, _ := e.Groups()
	trial, err := e.crossValidate(ctx, scheme, groups, refit.Folds, 1)
	if err != nil {
		return o, err
	}
	o.After = trial.Report
	o.Head, _ = e.fit(scheme, groups)
	return o, ctx.Err()
}

// Better reports whether the new head is worth having.
func (o Outcome) Better() bool { return o.After.MacroF1 > o.Before.MacroF1 }

// Improve is the whole of adapting. It returns the model file that encoded the rows, with a new head
// in it if that is better. The rows must pass Check, and file must not have been through classifier.Load.
func (e Encoded) Improve(ctx context.Context, file []byte) ([]byte, summary.Summary, error) {
	o, err := e.Adapt(ctx)
	told := summary.Summary{
		Before: summary.F1{Macro: o.Before.MacroF1, Micro: o.Before.MicroF1},
		After:  summary.F1{Macro: o.After.MacroF1, Micro: o.After.MicroF1},
		Better: o.Better(),
		Seen:   seen.Check(e.Model.Origin.Training, e.Rows) == seen.Seen,
	}
	if err != nil || !told.Better {
		return file, told, err
	}
	told.Added, told.Dropped = without(o.rule.Labels, e.Model.Labels), without(e.Model.Labels, o.rule.Labels)
	told.PlacesDropped = len(e.Model.Places.Priors) > 0 && len(o.rule.Places.Priors) == 0
	file, err = e.rewrite(file, o.Head)
	return file, told, err
}

func without(labels, others []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return slices.Contains(others, label) })
}

func (e Encoded) rewrite(file []byte, h Head) ([]byte, error) {
	m, err := modelfile.Read(file)
	if err != nil {
		return nil, err
	}
	h.fitted.Install(m)
	m.Unit = labelled.Unit(e.Rows)
	m.Labels, m.Thresholds, m.NeverEmpty, m.Places = h.rule.Labels, h.rule.Thresholds, h.rule.NeverEmpty, h.rule.Places
	training := m.Origin.Training
	training["adapted"] = strings.TrimPrefix(fmt.Sprintf("%s, then on %d rows", training["adapted"], len(e.Rows)), ", then ")
	training["thresholds"] = "chosen by cross-validation"
	seen.Record(training, e.Rows)
	var rewritten bytes.Buffer
	err = modelfile.Write(&rewritten, m)
	return rewritten.Bytes(), err
}
