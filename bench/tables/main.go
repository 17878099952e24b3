// Command tables reproduces one of the papers' tables and prints it in Markdown. Every result is
// saved as it ends, so the same command continues where it stopped. docs/methods.md has the protocol.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
)

type command struct {
	Table   string `arg:"" enum:"tmix,smoothing,mixtext,corpus" help:"One of ${enum}. corpus is tmix on the bundled corpus."`
	Data    string `default:"../shared/data" help:"The folder of the data sets."`
	Results string `default:"build/tables" help:"Where results and checkpoints are kept."`
	With    string `placeholder:"OPTIONS" help:"Options of 'trainer train' that override the table's, such as --with='--freeze 0'."`
	Seeds   int    `default:"3" help:"Runs of each row's chosen setting."`
}

func main() {
	parsed := kong.Parse(&command{})
	parsed.FatalIfErrorf(parsed.Run())
}

func (c *command) Run() error {
	folder := filepath.Join(c.Results, c.Table)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	tables, err := definitions[c.Table](sources{c.Data, folder})
	if err != nil {
		return err
	}
	for _, t := range tables {
		r := runner{folder: folder, overrides: strings.Fields(c.With), test: t.test}
		rows, err := r.fill(context.Background(), t, c.Seeds)
		if err != nil {
			return err
		}
		fmt.Printf("\n## %s\n", t.title)
		if err := t.print(os.Stdout, rows); err != nil {
			return err
		}
	}
	return nil
}
