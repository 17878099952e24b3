package cli

import (
	"encoding/json"

	"shiwake/trainer/dataset"
	"shiwake/trainer/metrics"
)

type evalCmd struct {
	Data string `arg:"" help:"Labelled rows. Each is classified as one unit."`
	modelFlag
	JSON bool `help:"Print JSON, with figures from 0 to 1."`
	columnFlags
}

func (c *evalCmd) Run(std streams) error {
	model, err := c.load()
	if err != nil {
		return err
	}
	rows, err := dataset.Read(c.Data, c.columns(), std.Err)
	if err != nil {
		return err
	}
	report, err := metrics.Evaluate(model, rows)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(std.Out).Encode(report)
	}
	report.Print(std.Out)
	return nil
}
