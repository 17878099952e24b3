package cli

import (
	"encoding/json/v2"
	"fmt"

	"shiwake/shared/labelled"
	"shiwake/trainer/dataset"
	"shiwake/trainer/inspect"
)

type inspectCmd struct {
	Data   string   `arg:"" help:"Labelled rows."`
	Others []string `arg:"" optional:"" name:"other" help:"Dev, test or unlabelled rows, to find what the files share."`
	JSON   bool     `help:"Print JSON, with every label, conflict and shared row."`
	columnFlags
}

func (c *inspectCmd) Run(std streams) error {
	defer collectOften()()
	rows, err := dataset.Read(c.Data, c.columns(), std.Err)
	if err != nil {
		return err
	}
	files := []inspect.File{{Name: c.Data, Rows: rows}}
	for _, path := range c.Others {
		other := inspect.File{Name: path}
		if onlyText(path, c.columns()) {
			other.Rows, err = dataset.ReadUnlabelled(path, c.columns(), labelled.Unit(rows), std.Err)
		} else {
			other.Rows, err = dataset.Read(path, c.columns(), std.Err)
		}
		if err != nil {
			return err
		}
		files = append(files, other)
	}
	summary := inspect.Describe(files)
	if !c.JSON {
		summary.Print(std.Out)
		return nil
	}
	line, err := json.Marshal(summary, json.Deterministic(true))
	if err == nil {
		_, err = fmt.Fprintf(std.Out, "%s\n", line)
	}
	return err
}
