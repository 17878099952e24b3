package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"shiwake/shared/adapt"
	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/refit"
	"shiwake/shared/seen"
	"shiwake/trainer/output"
)

type adaptCmd struct {
	Data string `arg:"" help:"Labelled rows, with the model's labels or new ones."`
	Out  string `required:"" placeholder:"MODEL" help:"The model file to write."`
	modelFlag
	columnFlags
}

func (c *adaptCmd) Run(ctx context.Context, std streams) error {
	if err := output.Check("--out", c.Out, c.Data, c.Model); err != nil {
		return err
	}
	file, err := c.bytes()
	if err != nil {
		return err
	}
	model, err := classifier.Load(bytes.Clone(file))
	if err != nil {
		return fmt.Errorf("%s: %w", c.Model, err)
	}
	encoded, err := encodeLabelled(ctx, model, c.Data, c.columns(), std.Err)
	if err != nil {
		return err
	}
	if seen.Check(encoded.Model.Origin.Training, encoded.Rows) == seen.Seen {
		fmt.Fprintln(std.Err, "The model was trained on some or all of these rows, so both figures are too high and the new head may lean too much on the old.")
	}
	outcome, err := encoded.Adapt(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(std.Out, "Before: macro F1 %.1f, micro F1 %.1f\nAfter:  macro F1 %.1f, micro F1 %.1f (cross-validated in %d folds)\n",
		100*outcome.Before.MacroF1, 100*outcome.Before.MicroF1, 100*outcome.After.MacroF1, 100*outcome.After.MicroF1, refit.Folds)
	verdict := "a copy of the model, since the new head is no better. Add rows, or try trainer train"
	if outcome.Better() {
		if file, err = encoded.Rewrite(file, outcome.Head); err != nil {
			return err
		}
		verdict = "the model with the new head"
		describeScheme(std.Err, encoded, outcome.Scheme)
		if len(encoded.Model.Places.Priors) > 0 && !outcome.UsesPlaces() {
			fmt.Fprintln(std.Err, "The new model no longer uses a sentence's place in its report, since these rows do not show that it helps.")
		}
	}
	if err := output.WriteBytes(c.Out, file); err != nil {
		return err
	}
	fmt.Fprintf(std.Out, "Wrote %s: %s.\n", c.Out, verdict)
	return nil
}

func describeScheme(log io.Writer, e adapt.Encoded, s adapt.Scheme) {
	fmt.Fprintf(log, "Labels: %d; unit: %s\n", len(s.Labels), labelled.Unit(e.Rows))
	if first := slices.Index(s.From, refit.New); first >= 0 {
		fmt.Fprintf(log, "New labels: %q\n", s.Labels[first:])
	}
	dropped := slices.DeleteFunc(slices.Clone(e.Model.Labels), func(label string) bool { return slices.Contains(s.Labels, label) })
	if len(dropped) > 0 {
		fmt.Fprintf(log, "Labels dropped, since the rows do not use them: %q\n", dropped)
	}
}
