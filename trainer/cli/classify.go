package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"shiwake/shared/classifier"
	"shiwake/shared/table"
	"shiwake/trainer/output"
)

type classifyCmd struct {
	Files []string `arg:"" optional:"" name:"file" help:"Text files, tables or folders of them. Without any, or for -, standard input is read."`
	modelFlag
	Format    *string `enum:"text,jsonl,csv,xlsx" placeholder:"text|jsonl|csv|xlsx" help:"The default is the extension of --out, or text."`
	Out       string  `placeholder:"FILE" help:"Write to this file, which is replaced only when the results are complete."`
	Shape     string  `enum:"sentence,report" default:"sentence" placeholder:"sentence|report" help:"For csv and xlsx: a row for each sentence (the default), or a row for each report with a column for each label."`
	NoSplit   bool    `help:"Take each input as one unit, as eval does. Consecutive rows with the same doc are then one report."`
	Lines     bool    `help:"Read plain text, and take each line as an input."`
	AllScores bool    `help:"Give the score of every label."`
	columnFlags
}

func (c *classifyCmd) format() string {
	if c.Format != nil {
		return *c.Format
	}
	if extension := strings.ToLower(filepath.Ext(c.Out)); slices.Contains([]string{".jsonl", ".csv", ".xlsx"}, extension) {
		return extension[1:]
	}
	return "text"
}

func (c *classifyCmd) spreadsheet() bool { return c.format() == "csv" || c.format() == "xlsx" }

func (c *classifyCmd) Run(ctx context.Context, std streams) error {
	switch {
	case c.Shape == "report" && !c.spreadsheet():
		return errors.New("--shape report is for spreadsheets; add --format csv or --format xlsx")
	case c.Shape == "report" && c.AllScores:
		return errors.New("a row for each report has no scores; leave out --all-scores or --shape report")
	case c.format() == "xlsx" && c.Out == "" && isTerminal(std.Out):
		return errors.New("XLSX cannot be shown in a terminal; add --out FILE.xlsx")
	}
	model, err := c.load()
	if err != nil {
		return err
	}
	inputs, err := c.findInputs(ctx, std)
	if err != nil {
		return err
	}
	defer inputs.close()
	if c.Out == "" {
		return c.classify(ctx, model, inputs, std.Out)
	}
	return output.Write(c.Out, output.Shared, func(out io.Writer) error { return c.classify(ctx, model, inputs, out) })
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// item is one input text and where it came from.
type item struct {
	table.Record
	source *source
}

func (c *classifyCmd) classify(ctx context.Context, model *classifier.Classifier, inputs *inputs, out io.Writer) error {
	printer, err := c.newPrinter(out, model.Info(), inputs)
	if err != nil {
		return err
	}
	defer printer.discard()
	options := classifier.Options{NoSplit: c.NoSplit, AllScores: c.AllScores}
	batches := batcher{inputs: inputs}
	for {
		// The rows above a faulty one are still printed.
		batch, docs, readErr := batches.next()
		if err := ctx.Err(); err != nil {
			return err
		}
		texts := make([]string, len(batch))
		for i, item := range batch {
			texts[i] = item.Text
		}
		options.Docs = docs
		results, err := model.Classify(texts, options)
		if err == nil {
			err = printer.print(batch, results)
		}
		if err = cmp.Or(err, readErr); errors.Is(err, io.EOF) {
			return printer.finish()
		} else if err != nil {
			return err
		}
	}
}
