// Command training trains on the failure reports with default options, and prints as one JSON line
// what the exported model scores and what quantizing and sentence splitting cost it.
package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"shiwake/shared/choice"
	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
	"shiwake/trainer/job"
	"shiwake/trainer/loop"
	"shiwake/trainer/metrics"
	"shiwake/trainer/network"
	"shiwake/trainer/torch"
	"shiwake/trainer/train"
)

type benchmark struct {
	Folder    string `arg:"" help:"Holds train, dev, test, whole_reports and unlabeled, each as .jsonl."`
	Agreement bool   `help:"Also compare float and quantized labels on the unlabelled sentences."`
	train.Options
}

type figures struct {
	Seed         uint64  `json:"seed"`
	Test         float64 `json:"test_macro_f1"`
	Float        float64 `json:"before_quantizing"`
	WholeReports float64 `json:"whole_reports"`
	Alone        float64 `json:"each_sentence_alone"`
	SameLabels   float64 `json:"same_labels_after_quantizing,omitempty"`
}

func main() {
	command := kong.Parse(&benchmark{})
	command.FatalIfErrorf(command.Run())
}

func (b *benchmark) file(name string) string { return filepath.Join(b.Folder, name+".jsonl") }

func (b *benchmark) Run() error {
	ctx := context.Background()
	plan, err := train.NewPlan(ctx, train.Inputs{Data: b.file("train"), Dev: b.file("dev")}, b.Options, os.Stderr)
	if err != nil {
		return err
	}
	outcome, err := loop.Fit(ctx, &plan.Job, network.Starts{}, os.Stderr)
	if err != nil {
		return err
	}
	file, err := plan.Export(outcome, os.Stderr)
	if err != nil {
		return err
	}
	model, err := classifier.Load(file)
	if err != nil {
		return err
	}
	result, err := b.measure(ctx, trained{plan, outcome, model})
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

func (b *benchmark) measure(ctx context.Context, t trained) (f figures, err error) {
	test, err := dataset.Read(b.file("test"), table.Columns{}, io.Discard)
	if err != nil {
		return f, err
	}
	float, quantized, err := t.bothWays(test)
	if err != nil {
		return f, err
	}
	inReports, err := labelsInReports(t.model, b.file("whole_reports"), test)
	if err != nil {
		return f, err
	}
	f = figures{Seed: b.Seed, Test: t.macroF1(test, quantized), Float: t.macroF1(test, float), WholeReports: t.macroF1(test, inReports)}
	for i := range test {
		test[i].Doc = ""
	}
	alone, err := metrics.Evaluate(ctx, t.model, test)
	if f.Alone = alone.MacroF1; err != nil || !b.Agreement {
		return f, err
	}
	unlabelled, err := dataset.ReadUnlabelled(b.file("unlabeled"), table.Columns{}, modelfile.Document, io.Discard)
	if err != nil {
		return f, err
	}
	float, quantized, err = t.bothWays(unlabelled)
	for i := range quantized {
		if slices.Equal(float[i], quantized[i]) {
			f.SameLabels += 1 / float64(len(unlabelled))
		}
	}
	return f, err
}

// trained is one model before and after quantizing.
type trained struct {
	plan    *train.Plan
	outcome *job.Outcome
	model   *classifier.Classifier
}

// bothWays labels rows through libtorch and through the exported file, at the file's thresholds.
func (t trained) bothWays(rows []table.Row) (float, quantized [][]int, err error) {
	choose := func(scores [][]float32) (labels [][]int) {
		info := t.model.Info()
		info.Places.ApplyToRows(scores, dataset.Docs(rows))
		for _, row := range scores {
			labels = append(labels, choice.Choose(row, info.Thresholds, info.NeverEmpty))
		}
		return labels
	}
	examples, err := t.plan.Examples(train.Data{Rows: rows})
	if err != nil {
		return nil, nil, err
	}
	if err := torch.Run(torch.CPU, func(s *torch.Scope) error {
		float = choose(loop.Scores(network.New(s, t.outcome.Model, 0), examples))
		return nil
	}); err != nil {
		return nil, nil, err
	}
	scores, err := t.model.Scores(dataset.Texts(rows))
	return float, choose(scores), err
}

func (t trained) macroF1(rows []table.Row, predicted [][]int) float64 {
	labels := dataset.NewLabels(t.model.Info().Labels)
	tally := make(metrics.Tally, len(labels.Names))
	for i, row := range rows {
		tally.Add(labels.Numbers(row.Labels), predicted[i])
	}
	return tally.MacroF1()
}
