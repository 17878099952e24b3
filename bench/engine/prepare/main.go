// Command prepare makes one encoder's model files and cases for the engine benchmark.
//
//	prepare ENCODER SENTENCES.jsonl FOLDER
//
// The encoder keeps its pretrained weights and gets the vocabulary that training would give it.
// Its head is random: training changes the weights' values, not the work.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"

	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/normalise"
	"shiwake/shared/table"
	"shiwake/shared/token"
	"shiwake/trainer/compress"
	"shiwake/trainer/pretrained"
)

const headUnits = 128

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: prepare ENCODER SENTENCES.jsonl FOLDER")
	}
	if err := prepare(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func prepare(encoder, sentences, folder string) error {
	rows, err := readRows(sentences)
	if err != nil {
		return err
	}
	source, err := pretrained.Locate(context.Background(), encoder)
	if err != nil {
		return err
	}
	spec, kept, err := prunedTokenizer(source, rows)
	if err != nil {
		return err
	}
	weights, err := source.Encoder(kept)
	if err != nil {
		return err
	}
	model := modeltest.Model(weights.Family)
	model.Origin = modelfile.Origin{Encoder: source.Name, Licence: source.Licence()}
	model.Encoder, _ = compress.Quantize(weights, 8)
	model.Head = modeltest.Head(weights.Width, headUnits, len(model.Labels), 1)
	var tokenizer *token.Tokenizer
	if model.Tokenizer, tokenizer, err = load(spec); err != nil {
		return err
	}
	cases, err := makeCases(rows, tokenizer, weights.Window)
	if err != nil {
		return err
	}
	plan, err := json.Marshal(map[string]any{
		"encoder": source.Name, "source": source.Dir, "kept": kept, "cases": cases,
		"operationsPerToken": denseOperations(&model.Encoder),
	})
	if err != nil {
		return err
	}
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(folder, name), data, 0o644) }
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		write("model.safetensors", modeltest.Bytes(model)),
		write("text-only.safetensors", modeltest.Bytes(withoutEncoder(*model))),
		write("plan.json", plan),
	)
}

func readRows(path string) ([]table.Row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, _, err := table.ReadLabelled(path, file, table.Columns{})
	return rows, err
}

func prunedTokenizer(source pretrained.Source, rows []table.Row) (spec *token.Spec, kept []int32, err error) {
	if spec, err = source.Tokenizer(); err != nil {
		return nil, nil, err
	}
	_, whole, err := load(spec)
	if err != nil {
		return nil, nil, err
	}
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = normalise.Text(row.Text)
	}
	kept = compress.Vocabulary(spec.Pieces(), whole, texts)
	return spec.Subset(kept), kept, nil
}

func load(spec *token.Spec) (binary []byte, tokenizer *token.Tokenizer, err error) {
	if binary, err = spec.MarshalBinary(); err == nil {
		tokenizer, err = token.Load(binary)
	}
	return binary, tokenizer, err
}

// withoutEncoder keeps the tokenizer and shrinks the network to next to nothing,
// so that a call's time is an upper bound on the handling of text.
func withoutEncoder(m modelfile.Model) *modelfile.Model {
	c := m.Encoder.Config
	c.Width, c.Heads, c.Intermediate, c.Attention = 4, 1, 4, c.Attention[:1]
	m.Encoder, m.Head = *modeltest.Encoder(c, m.Encoder.Tokens.Rows, 1), modeltest.Head(c.Width, 4, len(m.Labels), 1)
	return &m
}

// denseOperations counts the multiplications and additions of the dense layers, for one token.
func denseOperations(e *modelfile.Encoder) (n int) {
	for _, l := range e.Layers {
		n += 2 * (len(l.QKV.Values) + len(l.AttentionOut.Values) + len(l.Up.Values) + len(l.Down.Values))
	}
	return n
}
