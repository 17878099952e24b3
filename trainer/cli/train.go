package cli

import (
	"context"
	"fmt"
	"os"

	"shiwake/shared/classifier"
	"shiwake/shared/metrics"
	"shiwake/trainer/libtorch"
	"shiwake/trainer/output"
	"shiwake/trainer/train"
	"shiwake/weights"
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
	if err := output.Check("--out", c.Out, c.Data, c.Dev, c.Unlabeled); err != nil {
		return err
	}
	helper, err := libtorch.FindHelper(ctx, c.Device, std.Err)
	if err != nil {
		return err
	}
	c.Device = helper.Device
	fmt.Fprintln(std.Err, "Device:", c.Device)
	plan, err := train.NewPlan(ctx, train.Inputs{Data: c.Data, Dev: c.Dev, Unlabelled: c.Unlabeled, Columns: c.columns(), ReadyMade: weights.ReadyMade()}, c.Options, std.Err)
	if err != nil {
		return err
	}
	plan.Job.Checkpoint = c.Out + ".checkpoint"
	outcome, err := plan.Job.Run(ctx, helper.Command(ctx), std.Err)
	if err != nil {
		return err
	}
	kept, err := plan.Export(ctx, outcome, std.Err)
	if err != nil {
		return err
	}
	file, err := plan.Complete(ctx, kept, std.Err)
	if err != nil {
		return err
	}
	if err := output.WriteBytes(c.Out, file); err != nil {
		return err
	}
	_ = os.Remove(plan.Job.Checkpoint) // a stale one is harmless
	fmt.Fprintf(std.Err, "Wrote %s (%.1f MB) from epoch %d. Its figures on the dev rows, which chose its thresholds:\n", c.Out, float64(len(file))/1e6, outcome.Epoch)

	model, err := classifier.Load(kept.File)
	if err != nil {
		return err
	}
	report, err := metrics.Evaluate(ctx, model, plan.Dev.Rows)
	if err != nil {
		return err
	}
	report.Print(std.Out)
	plan.Caution(std.Err)
	return nil
}
