// Command shapes gives a trained model a random encoder of another shape, for timing alone.
// The tokenizer stays, so that the same text is the same number of tokens.
//
//	shapes MODEL FAMILY:LAYERSxWIDTHxINTERMEDIATE OUT
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

const headWidth = 32

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) != 3 {
		return errors.New("usage: shapes MODEL FAMILY:LAYERSxWIDTHxINTERMEDIATE OUT")
	}
	file, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	m, err := modelfile.Read(file)
	if err != nil {
		return err
	}
	family, sizes, _ := strings.Cut(args[1], ":")
	config := modeltest.Tiny(modelfile.Family(family))
	var layers int
	if _, err := fmt.Sscanf(sizes, "%dx%dx%d", &layers, &config.Width, &config.Intermediate); err != nil {
		return fmt.Errorf("shape %q: %w", args[1], err)
	}
	config.Heads, config.Window = config.Width/headWidth, m.Encoder.Window
	config.Attention = slices.Repeat(config.Attention[:1], layers)

	m.Encoder = *modeltest.Encoder(config, m.Encoder.Tokens.Rows, 1)
	m.Head = modeltest.Head(config.Width, len(m.Head.Hidden.Bias), len(m.Labels), 1)
	return os.WriteFile(args[2], modeltest.Bytes(m), 0o644)
}
