package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"shiwake/shared/adapt"
	"shiwake/shared/classifier"
	"shiwake/shared/metrics"
	"shiwake/shared/refit"
	"shiwake/shared/seen"
	"shiwake/shared/sheet"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
	"shiwake/trainer/output"
	"shiwake/trainer/review"
)

const defaultPicks = 100

type reviewCmd struct {
	Data string `arg:"" help:"Labelled rows to check, or unlabelled text to pick from."`
	modelFlag
	Out       string `placeholder:"FILE" help:"Write the sheet to this .xlsx or .csv file. By default it is printed as CSV."`
	Unlabeled bool   `help:"Pick rows to label, even if the table has other columns than text and report ids."`
	Picks     *int   `range:"1 10000" placeholder:"N" help:"About how many unlabelled rows to pick (100)."`
	columnFlags
}

// reviewList is rows in the order in which to look at them.
type reviewList struct {
	metrics.Answers
	rows       []table.Row
	ranked     []int
	unlabelled bool
	withDocs   bool // the sheet names each row's report
}

func (c *reviewCmd) Run(ctx context.Context, std streams) error {
	defer collectOften()()
	format := sheet.CSV
	if c.Out != "" {
		if format = sheet.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(c.Out), "."))); format != sheet.CSV && format != sheet.XLSX {
			return fmt.Errorf("--out %s must end in .xlsx or .csv", c.Out)
		}
		inputs, _, err := table.Files([]string{c.Data})
		if err = cmp.Or(err, output.Check("--out", c.Out, append(inputs, c.Model)...)); err != nil {
			return err
		}
	}
	model, err := c.load()
	if err != nil {
		return err
	}
	rank := c.doubts
	if c.Unlabeled || onlyText(c.Data, c.columns()) {
		rank = c.picks
	}
	list, err := rank(ctx, model, std.Err)
	if err != nil {
		return err
	}
	if c.Out == "" {
		return list.write(std.Out, format)
	}
	return output.Write(c.Out, output.Shared, func(out io.Writer) error { return list.write(out, format) })
}

func (c *reviewCmd) doubts(ctx context.Context, model *classifier.Classifier, log io.Writer) (reviewList, error) {
	if c.Picks != nil {
		return reviewList{}, fmt.Errorf("--picks is for unlabelled rows, and %s may have labels. Leave it out, or add --unlabeled", c.Data)
	}
	e, err := encodeLabelled(ctx, model, c.Data, c.columns(), log)
	if choice, ok := errors.AsType[*table.ChoiceError](err); ok && choice.Option == "labels-column" {
		return reviewList{}, fmt.Errorf("%w, or add --unlabeled if there are no labels", err)
	} else if err != nil {
		return reviewList{}, err
	}
	switch seen.Check(e.Model.Origin.Training, e.Rows) {
	case seen.Seen:
		fmt.Fprintln(log, "The model was trained on some or all of these rows, so its vectors may hide their mistakes. A model that has not seen them finds more.")
	case seen.Unrecorded:
		fmt.Fprintln(log, "The model does not record which rows it was trained on. If it was trained on these, its vectors may hide their mistakes.")
	}
	list := reviewList{rows: e.Rows, withDocs: slices.ContainsFunc(e.Rows, func(row table.Row) bool { return row.Doc != "" })}
	if list.ranked, list.Answers, err = review.Doubts(ctx, e); err != nil {
		return list, err
	}
	fmt.Fprintln(log, `The rows most likely to be mislabelled come first. Correct the "labels" column.`)
	if list.withDocs {
		fmt.Fprintln(log, `Then sort the sheet by "row", so that each report's sentences are in order for training.`)
	}
	return list, nil
}

func (c *reviewCmd) picks(ctx context.Context, model *classifier.Classifier, log io.Writer) (reviewList, error) {
	rows, err := dataset.ReadUnlabelled(c.Data, c.columns(), model.Info().Unit, log)
	if err != nil {
		return reviewList{}, err
	}
	e, err := adapt.Encode(ctx, model, rows)
	if err != nil {
		return reviewList{}, fmt.Errorf("%s: %w", c.Data, err)
	}
	list := reviewList{Answers: e.Answers(), rows: rows, unlabelled: true}
	list.ranked, list.withDocs = review.Picks(e, *cmp.Or(c.Picks, new(defaultPicks)))
	fmt.Fprintf(log, "%s: taken as unlabelled; of its %d %ss, %d are picked. Their \"labels\" are the model's guesses, so check every one.\n",
		c.Data, len(rows), e.Model.Unit, len(list.ranked))
	if list.withDocs {
		fmt.Fprintln(log, "They are whole reports. Keep each one's sentences together and in order, since their places teach too.")
	}
	return list, ctx.Err()
}

func (l reviewList) write(out io.Writer, format sheet.Format) error {
	header := []string{"rank", "row", "text", "suggestion"}
	if l.withDocs {
		header = slices.Insert(header, 2, "doc")
	}
	w, err := sheet.NewWriter(out, sheet.Options{Format: format, Shape: sheet.BySentence, Header: header, Labels: l.Labels, Unit: sheet.Sentences})
	if err != nil {
		return err
	}
	defer w.Discard()
	join := table.LabelJoiner(l.Labels)
	for rank, i := range l.ranked {
		row, suggested := l.rows[i], refit.Pick(l.Labels, l.Chosen[i])
		result := classifier.Result{Labels: row.Labels, Scores: map[string]float32{}}
		if l.unlabelled {
			result.Labels = suggested
		}
		for label, score := range l.Scores[i] {
			if len(l.Labels) <= sheet.FewLabels || slices.Contains(l.Gold[i], label) || slices.Contains(l.Chosen[i], label) {
				result.Scores[l.Labels[label]] = score
			}
		}
		cells := []string{strconv.Itoa(rank + 1), strconv.Itoa(row.Line), row.Text, join(suggested)}
		if l.withDocs { // an empty id would be read as that of the row above
			cells = slices.Insert(cells, 2, cmp.Or(row.Doc, fmt.Sprintf("(row %d)", row.Line)))
		}
		if err := w.Write(table.Record{Cells: cells}, result); err != nil {
			return err
		}
	}
	return w.Close()
}
