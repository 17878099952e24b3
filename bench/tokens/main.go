// Command tokens is our side of compare.py and mecab.py. It takes a tokenizer's files, reads a JSON
// array of texts from standard input, and prints their ids with the time that each stage took.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"shiwake/shared/token"
)

type report struct {
	IDs           [][]int32 `json:"ids"`
	Bytes         int       `json:"bytes"`
	LoadSeconds   float64   `json:"load_seconds"`
	EncodeSeconds float64   `json:"encode_seconds"`
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func parse(paths []string) (spec *token.Spec, err error) {
	files := make([][]byte, len(paths))
	for i, path := range paths {
		if files[i], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	switch len(files) {
	case 1:
		return token.ParseHuggingFace(files[0])
	case 2:
		return token.ParseBERTVocabulary(files[0], files[1])
	}
	return nil, errors.New("usage: tokens {tokenizer.json | vocab.txt tokenizer_config.json} < texts.json")
}

func run(args []string) error {
	spec, err := parse(args)
	if err != nil {
		return err
	}
	binary, err := spec.MarshalBinary()
	if err != nil {
		return err
	}
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		return err
	}

	start := time.Now()
	tokenizer, err := token.Load(binary)
	if err != nil {
		return err
	}
	r := report{IDs: make([][]int32, len(texts)), Bytes: len(binary), LoadSeconds: time.Since(start).Seconds()}
	start = time.Now()
	for i, text := range texts {
		r.IDs[i] = tokenizer.Encode([]int32{}, text)
	}
	r.EncodeSeconds = time.Since(start).Seconds()
	return json.NewEncoder(os.Stdout).Encode(r)
}
