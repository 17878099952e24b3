// Command training scores a model on the test rows of the failure reports, in each way that users may
// bring them, and prints one JSON line.
package main

import (
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/metrics"
	"shiwake/shared/place"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
)

type benchmark struct {
	Folder string `arg:"" help:"Holds test.jsonl and whole_reports.jsonl."`
	Model  string `arg:""`
}

func main() {
	command := kong.Parse(&benchmark{})
	command.FatalIfErrorf(command.Run())
}

func (b *benchmark) Run() error {
	model, err := classifier.Open(b.Model)
	if err != nil {
		return err
	}
	test, err := dataset.Read(filepath.Join(b.Folder, "test.jsonl"), table.Columns{}, io.Discard)
	if err != nil {
		return err
	}
	inReports, err := labelsInReports(model, filepath.Join(b.Folder, "whole_reports.jsonl"), test)
	if err != nil {
		return err
	}
	figures := map[string]float64{"as_typed": metrics.Compare(model.Info().Labels, test, inReports).Tally().MacroF1()}

	alone, shuffled, random := slices.Clone(test), slices.Clone(test), rand.New(rand.NewPCG(1, 0))
	for from, to := range place.Reports(labelled.Docs(test)) {
		report := shuffled[from:to]
		random.Shuffle(len(report), func(i, j int) { report[i], report[j] = report[j], report[i] })
	}
	for i := range alone {
		alone[i].Doc = ""
	}
	for name, rows := range map[string][]table.Row{"test": test, "alone": alone, "shuffled": shuffled} {
		report, err := metrics.Evaluate(context.Background(), model, rows)
		if err != nil {
			return err
		}
		figures[name], figures[name+"_ece"] = report.MacroF1, report.ECE
	}
	return json.NewEncoder(os.Stdout).Encode(figures)
}
