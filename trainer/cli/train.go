package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"shiwake/shared/classifier"
	"shiwake/trainer/job"
	"shiwake/trainer/metrics"
	"shiwake/trainer/train"
)

type trainCmd struct {
	Data      string `arg:"" help:"Labelled rows: CSV, TSV, XLSX or JSON Lines."`
	Out       string `required:"" placeholder:"MODEL" help:"The model file to write."`
	Dev       string `placeholder:"DATA" help:"Labelled rows on which the checkpoint and thresholds are chosen. By default, 15% of the data."`
	Unlabeled string `placeholder:"DATA" help:"Text without labels to learn from as well: rows, plain text or a folder."`
	train.Options
	columnFlags
}

func (c *trainCmd) Run(ctx context.Context, std streams) error {
	if err := c.checkOut(); err != nil {
		return err
	}
	helper, err := job.FindHelper()
	if err != nil {
		return err
	}
	plan, err := train.NewPlan(ctx, train.Inputs{Data: c.Data, Dev: c.Dev, Unlabelled: c.Unlabeled, Columns: c.columns()}, c.Options, std.Err)
	if err != nil {
		return err
	}
	plan.Job.Checkpoint = c.Out + ".checkpoint"
	outcome, err := plan.Job.Run(ctx, helper, std.Err)
	if err != nil {
		return err
	}
	file, err := plan.Export(outcome, std.Err)
	if err != nil {
		return err
	}
	if err := maybe.WriteFile(c.Out, file, 0o644); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.Out, err)
	}
	_ = os.Remove(plan.Job.Checkpoint) // a stale one is harmless
	fmt.Fprintf(std.Err, "Wrote %s (%.1f MB) from epoch %d. Its figures on the dev rows, which chose its thresholds:\n", c.Out, float64(len(file))/1e6, outcome.Epoch)

	model, err := classifier.Open(c.Out)
	if err != nil {
		return err
	}
	report, err := metrics.Evaluate(ctx, model, plan.Dev.Rows)
	if err != nil {
		return err
	}
	report.Print(std.Out)
	return nil
}

// checkOut refuses now what would otherwise cost the user a whole run, or their data.
func (c *trainCmd) checkOut() error {
	if out, err := os.Stat(c.Out); err == nil {
		if !out.Mode().IsRegular() {
			return fmt.Errorf("--out %s is not a file. Name one, such as model.safetensors", c.Out)
		}
		for _, path := range []string{c.Data, c.Dev, c.Unlabeled} {
			if in, err := os.Stat(path); err == nil && os.SameFile(in, out) {
				return fmt.Errorf("--out %s is also an input. Choose another name", c.Out)
			}
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(c.Out), ".shiwake-*")
	if err != nil {
		return fmt.Errorf("--out %s cannot be written. Choose a folder that exists and is writable: %w", c.Out, err)
	}
	probe.Close()
	return os.Remove(probe.Name())
}
