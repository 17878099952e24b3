package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"shiwake/shared/adapt"
	"shiwake/shared/classifier"
	"shiwake/shared/metrics"
	"shiwake/shared/seen"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
	"shiwake/trainer/evalreport"
	"shiwake/trainer/output"
)

type evalCmd struct {
	Data string `arg:"" help:"Labelled rows. Each is classified as one unit."`
	modelFlag
	JSON   bool   `help:"Print JSON, with figures from 0 to 1."`
	Report string `placeholder:"FILE.html" help:"Also write a page with confidence intervals, plots and the worst errors."`
	columnFlags
}

func (c *evalCmd) Run(ctx context.Context, std streams) error {
	defer collectOften()()
	model, err := c.load()
	if err != nil {
		return err
	}
	rows, err := dataset.Read(c.Data, c.columns(), std.Err)
	if err != nil {
		return err
	}
	if seen.Check(model.Info().Origin.Training, rows) == seen.Seen {
		fmt.Fprintln(std.Err, "The model was trained on some or all of these rows, so it will do worse on new text.")
	}
	var report metrics.Report
	if c.Report == "" {
		report, err = metrics.Evaluate(ctx, model, rows)
	} else {
		report, err = c.writePage(ctx, model, rows)
	}
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(std.Out).Encode(report)
	}
	report.Print(std.Out)
	return nil
}

func (c *evalCmd) writePage(ctx context.Context, model *classifier.Classifier, rows []table.Row) (metrics.Report, error) {
	if err := output.Check("--report", c.Report, c.Data, c.Model); err != nil {
		return metrics.Report{}, err
	}
	encoded, err := adapt.Encode(ctx, model, rows)
	if err != nil {
		return metrics.Report{}, fmt.Errorf("%s: %w", c.Data, err)
	}
	page, err := evalreport.New(ctx, filepath.Base(c.Data), filepath.Base(c.name()), encoded)
	if err != nil {
		return metrics.Report{}, err
	}
	return page.Report, output.Write(c.Report, output.Shared, page.Write)
}
