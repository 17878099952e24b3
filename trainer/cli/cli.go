// Package cli is the trainer's command line, with one file for each verb.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"shiwake/shared/classifier"
	"shiwake/shared/table"
	"shiwake/weights"
)

// version is set by the Makefile, from wasm/js/package.json.
var version = "(built without make)"

type verbs struct {
	Version kong.VersionFlag `help:"Print the version."`

	Train    trainCmd    `cmd:"" help:"Train a model on labelled rows."`
	Classify classifyCmd `cmd:"" help:"Label text files, tables or standard input."`
	Eval     evalCmd     `cmd:"" help:"Measure a model on labelled rows."`
	Inspect  inspectCmd  `cmd:"" help:"Describe labelled rows: labels, lengths, duplicates and overlap."`
	Review   reviewCmd   `cmd:"" help:"List the rows most likely mislabelled, or most worth labelling next."`
	Adapt    adaptCmd    `cmd:"" help:"Refit a model to your rows in seconds, without libtorch."`
	Serve    serveCmd    `cmd:"" help:"Serve the page and the HTTP API."`
	Export   exportCmd   `cmd:"" help:"Write what is needed to publish a model."`
}

// streams are a verb's surroundings: results go to Out, progress and logs to Err.
type streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Run carries out one command line.
func Run(ctx context.Context, args []string, in io.Reader, out, log io.Writer) error {
	if len(args) == 0 || args[0] == "help" {
		args = append(slices.Clone(args[min(1, len(args)):]), "--help")
	}
	parser, err := kong.New(&verbs{}, kong.Name("trainer"), kong.Writers(out, log), kong.Vars{"version": "Shiwake " + version},
		kong.Description("Shiwake trains a multi-label text classifier from a few hundred rows, and runs it."),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(streams{in, out, log}))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err == nil {
		err = checkRanges(command.Flags())
	}
	if err != nil {
		return fmt.Errorf("%w (see --help)", err)
	}
	if err = command.Run(); errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}

type modelFlag struct {
	Model string `placeholder:"MODEL" help:"A model file. By default, the ready-made model for Japanese failure reports."`
}

func (f modelFlag) name() string { return cmp.Or(f.Model, weights.ReadyMadeName) }

func (f modelFlag) load() (*classifier.Classifier, error) {
	if f.Model == "" {
		return weights.Open()
	}
	return classifier.Open(f.Model)
}

func (f modelFlag) bytes() ([]byte, error) {
	if f.Model == "" {
		return weights.ReadyMade(), nil
	}
	return os.ReadFile(f.Model)
}

type columnFlags struct {
	TextColumn   string `group:"Columns" placeholder:"NAME" help:"The column that holds the text."`
	LabelsColumn string `group:"Columns" placeholder:"NAME,..." help:"The column that lists the labels, or the columns that tick them."`
	DocColumn    string `group:"Columns" placeholder:"NAME" help:"The column that says which report a sentence belongs to."`
	Sheet        string `group:"Columns" placeholder:"NAME" help:"The sheet of a workbook."`
}

func (f columnFlags) columns() table.Columns {
	return table.Columns{Text: f.TextColumn, Labels: f.LabelsColumn, Doc: f.DocColumn, Sheet: f.Sheet}
}
