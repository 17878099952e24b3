// Command prepare makes the model files and cases of the engine benchmark.
//
//	prepare race ENCODER SENTENCES.jsonl FOLDER
//	prepare interfaces ENGLISH-ENCODER SENTENCES.jsonl ENGLISH.txt FOLDER
//
// An encoder keeps its pretrained weights and gets the vocabulary that training would give it.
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
	err := errors.New("usage: prepare race ENCODER SENTENCES.jsonl FOLDER, or prepare interfaces ENCODER SENTENCES.jsonl ENGLISH.txt FOLDER")
	switch args := os.Args[1:]; {
	case len(args) == 4 && args[0] == "race":
		err = prepareRace(args[1], args[2], args[3])
	case len(args) == 5 && args[0] == "interfaces":
		err = prepareInterfaces(args[1], args[2], args[3], args[4])
	}
	if err != nil {
		log.Fatal(err)
	}
}

// prepareRace writes the model that the peers run too.
func prepareRace(encoder, sentences, folder string) error {
	rows, err := readRows(sentences)
	if err != nil {
		return err
	}
	b, err := build(encoder, textsOf(rows))
	if err != nil {
		return err
	}
	cases, err := makeCases(rows, b.tokenizer, b.model.Encoder.Window)
	if err != nil {
		return err
	}
	return write(folder, map[string]*modelfile.Model{"model": b.model, "text-only": withoutEncoder(*b.model)}, map[string]any{
		"source": b.source, "kept": b.kept, "cases": cases, "operationsPerToken": denseOperations(&b.model.Encoder),
	})
}

// built is a pretrained encoder made into a model.
type built struct {
	model     *modelfile.Model
	tokenizer *token.Tokenizer
	source    string  // the encoder's folder
	kept      []int32 // of its vocabulary
}

func build(encoder string, texts []string) (b built, err error) {
	source, err := pretrained.Locate(context.Background(), encoder)
	if err != nil {
		return b, err
	}
	spec, kept, err := prunedTokenizer(source, texts)
	if err != nil {
		return b, err
	}
	weights, err := source.Encoder(kept)
	if err != nil {
		return b, err
	}
	m := modeltest.Model(weights.Family)
	m.Origin = modelfile.Origin{Encoder: source.Name, Licence: source.Licence()}
	m.Encoder, _ = compress.Quantize(weights, 8)
	m.Head = modeltest.Head(weights.Width, headUnits, len(m.Labels), 1)
	b = built{model: m, source: source.Dir, kept: kept}
	m.Tokenizer, b.tokenizer, err = load(spec)
	return b, err
}

// write leaves plan.json for last, since make takes it for the sign that all is there.
func write(folder string, models map[string]*modelfile.Model, plan any) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for name, m := range models {
		if err := os.WriteFile(filepath.Join(folder, name+".safetensors"), modeltest.Bytes(m), 0o644); err != nil {
			return err
		}
	}
	text, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "plan.json"), text, 0o644)
}

func textsOf(rows []table.Row) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row.Text
	}
	return texts
}

func normalised(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = normalise.Text(text)
	}
	return out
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

func prunedTokenizer(source pretrained.Source, texts []string) (spec *token.Spec, kept []int32, err error) {
	if spec, err = source.Tokenizer(); err != nil {
		return nil, nil, err
	}
	_, whole, err := load(spec)
	if err != nil {
		return nil, nil, err
	}
	kept = compress.Vocabulary(spec.Pieces(), whole, normalised(texts), true)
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
