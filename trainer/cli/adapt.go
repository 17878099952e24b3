package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"shiwake/shared/adapt"
	"shiwake/shared/adapt/summary"
	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/refit"
	"shiwake/trainer/output"
)

type adaptCmd struct {
	Data string `arg:"" help:"Labelled rows, with the model's labels or new ones."`
	Out  string `required:"" placeholder:"MODEL" help:"The model file to write."`
	modelFlag
	columnFlags
}

func (c *adaptCmd) Run(ctx context.Context, std streams) error {
	defer collectOften()()
	if err := output.Check("--out", c.Out, c.Data, c.Model); err != nil {
		return err
	}
	file, err := c.bytes()
	if err != nil {
		return err
	}
	model, err := classifier.Load(bytes.Clone(file))
	if err != nil {
		return fmt.Errorf("%s: %w", c.name(), err)
	}
	encoded, err := encodeLabelled(ctx, model, c.Data, c.columns(), std.Err)
	if err != nil {
		return err
	}
	file, told, err := encoded.Improve(ctx, file)
	if err != nil {
		return err
	}
	if told.Seen {
		fmt.Fprintln(std.Err, "The model was trained on some or all of these rows, so both figures are too high and the new head may lean too much on the old.")
	}
	fmt.Fprintf(std.Out, "Before: macro F1 %.1f, micro F1 %.1f\nAfter:  macro F1 %.1f, micro F1 %.1f (cross-validated in %d folds)\n",
		100*told.Before.Macro, 100*told.Before.Micro, 100*told.After.Macro, 100*told.After.Micro, refit.Folds)
	verdict := "a copy of the model, since the new head is no better. Add rows, or try trainer train"
	if told.Better {
		verdict = "the model with the new head"
		describeChanges(std.Err, encoded, told)
	}
	if err := output.WriteBytes(c.Out, file); err != nil {
		return err
	}
	fmt.Fprintf(std.Out, "Wrote %s: %s.\n", c.Out, verdict)
	return nil
}

func describeChanges(log io.Writer, e adapt.Encoded, told summary.Summary) {
	fmt.Fprintf(log, "Labels: %d; unit: %s\n", len(e.Model.Labels)+len(told.Added)-len(told.Dropped), labelled.Unit(e.Rows))
	if len(told.Added) > 0 {
		fmt.Fprintf(log, "New labels: %q\n", told.Added)
	}
	if len(told.Dropped) > 0 {
		fmt.Fprintf(log, "Labels dropped, since the rows do not use them: %q\n", told.Dropped)
	}
	if told.PlacesDropped {
		fmt.Fprintln(log, "The new model no longer uses a sentence's place in its report, since these rows do not show that it helps.")
	}
}
