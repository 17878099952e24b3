// Command vocabulary shows what a model's pruned vocabulary does to text from another field.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/table"
	"shiwake/shared/token"
	"shiwake/trainer/dataset"
	"shiwake/trainer/pretrained"
)

type comparison struct {
	Model string `arg:""`
	Rows  string `arg:""`
}

func main() {
	command := kong.Parse(&comparison{})
	command.FatalIfErrorf(command.Run())
}

func (c *comparison) Run() error {
	rows, err := dataset.Read(c.Rows, table.Columns{}, io.Discard)
	if err != nil {
		return err
	}
	file, err := os.ReadFile(c.Model)
	if err != nil {
		return err
	}
	model, err := modelfile.Read(file)
	if err != nil {
		return err
	}
	source, err := pretrained.Locate(context.Background(), model.Origin.Encoder)
	if err != nil {
		return err
	}
	spec, err := source.Tokenizer()
	if err != nil {
		return err
	}
	whole, err := spec.MarshalBinary()
	if err != nil {
		return err
	}
	if err := count(whole, rows); err != nil {
		return err
	}
	return count(model.Tokenizer, rows)
}

func count(binary []byte, rows []table.Row) error {
	tokenizer, err := token.Load(binary)
	if err != nil {
		return err
	}
	absent := tokenizer.Encode(nil, "\U00013000") // a hieroglyph, which no vocabulary here has
	tokens, unknown := 0, 0
	for _, row := range rows {
		for _, id := range tokenizer.Encode(nil, normalise.Text(row.Text)) {
			if tokens++; id == absent[len(absent)-1] {
				unknown++
			}
		}
	}
	fmt.Printf("%d pieces: %d tokens, %d of them unknown\n", tokenizer.Size(), tokens, unknown)
	return nil
}
