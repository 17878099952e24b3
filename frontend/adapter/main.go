//go:build js

// Command adapter runs package adapt once, on the job that frontend/js/adapt-worker.js has left in
// the global "shiwakeJob", and puts the answer there. An engine has already encoded the rows, so
// this program needs no tokenizer or kernels.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json/v2"
	"math"
	"syscall/js"

	"shiwake/shared/adapt"
	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
)

func main() {
	job := js.Global().Get("shiwakeJob")
	if err := run(job); err != nil {
		job.Set("refusal", err.Error())
	}
}

func run(job js.Value) error {
	file := bytesOf(job.Get("file"))
	model, err := modelfile.Read(file)
	if err != nil {
		return err
	}
	e := adapt.Encoded{Model: classifier.InfoOf(model)}
	if err := json.Unmarshal([]byte(job.Get("rows").String()), &e.Rows, json.MatchCaseInsensitiveNames(true)); err != nil {
		return err
	}
	if err := e.Check(); err != nil {
		return err
	}
	e.Vectors, e.Scores = floatRows(job.Get("vectors")), floatRows(job.Get("scores"))
	adapted, summary, err := e.Improve(context.Background(), file)
	if err != nil {
		return err
	}
	if summary.Better {
		content := js.Global().Get("Uint8Array").New(len(adapted))
		js.CopyBytesToJS(content, adapted)
		job.Set("adapted", content)
	}
	answer, err := json.Marshal(summary)
	job.Set("summary", string(answer))
	return err
}

// bytesOf copies a typed array that fills its buffer.
func bytesOf(array js.Value) []byte {
	content := make([]byte, array.Get("byteLength").Int())
	js.CopyBytesToGo(content, js.Global().Get("Uint8Array").New(array.Get("buffer")))
	return content
}

func floatRows(arrays js.Value) [][]float32 {
	rows := make([][]float32, arrays.Length())
	for i := range rows {
		content := bytesOf(arrays.Index(i))
		rows[i] = make([]float32, len(content)/4)
		for j := range rows[i] {
			rows[i][j] = math.Float32frombits(binary.LittleEndian.Uint32(content[4*j:]))
		}
	}
	return rows
}
