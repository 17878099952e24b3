package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shiwake/shared/labelled"
	"shiwake/shared/modelfile"
	"shiwake/shared/place"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
	"shiwake/trainer/train"
)

// sources finds the data sets, and writes the parts of them that a table needs.
type sources struct{ data, scratch string }

func (s sources) file(set, name string) string { return filepath.Join(s.data, set, name+".jsonl") }

func (s sources) split(set string) train.Inputs {
	return train.Inputs{Data: s.file(set, "train"), Dev: s.file(set, "dev")}
}

func read(path string) ([]table.Row, error) { return dataset.Read(path, table.Columns{}, io.Discard) }

func (s sources) write(source, part string, rows []table.Row) (path string, err error) {
	var lines bytes.Buffer
	for _, row := range rows {
		if err := json.NewEncoder(&lines).Encode(map[string]any{"doc": row.Doc, "text": row.Text, "labels": row.Labels}); err != nil {
			return "", err
		}
	}
	path = filepath.Join(s.scratch, strings.TrimSuffix(filepath.Base(source), ".jsonl")+"-"+part+".jsonl")
	return path, os.WriteFile(path, lines.Bytes(), 0o644)
}

// divide cuts a file into parts of so many reports, and one more part for the rest.
func (s sources) divide(source string, reports ...int) (paths []string, err error) {
	rows, err := read(source)
	if err != nil {
		return nil, err
	}
	var lengths []int
	for from, to := range place.Reports(labelled.Docs(rows)) {
		lengths = append(lengths, to-from)
	}
	for i, n := range append(reports, len(lengths)) {
		size := 0
		for ; n > 0 && len(lengths) > 0; n-- {
			size, lengths = size+lengths[0], lengths[1:]
		}
		path, err := s.write(source, fmt.Sprint("part", i+1), rows[:size])
		if err != nil {
			return nil, err
		}
		paths, rows = append(paths, path), rows[size:]
	}
	return paths, nil
}

func (s sources) firstOfEachLabel(source string, n int) (string, error) {
	rows, err := read(source)
	if err != nil {
		return "", err
	}
	met := map[string]int{}
	return s.write(source, fmt.Sprint(n, "each"), slices.DeleteFunc(rows, func(row table.Row) bool {
		met[row.Labels[0]]++
		return met[row.Labels[0]] > n
	}))
}

func (s sources) firstUnlabelled(source string, n int) (string, error) {
	rows, err := dataset.ReadUnlabelled(source, table.Columns{}, modelfile.Document, io.Discard)
	if err != nil {
		return "", err
	}
	return s.write(source, fmt.Sprint("first", n), rows[:min(n, len(rows))])
}
