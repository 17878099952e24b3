//go:build js

// Command worker offers package batch to frontend/js/sheet-worker.js.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"syscall/js"

	"shiwake/frontend/batch"
	"shiwake/frontend/batch/wire"
	"shiwake/shared/classifier"
	"shiwake/shared/sheet"
)

// request has the arguments of every method.
type request struct {
	wire.Opening
	Chunk               int
	Results             []classifier.Result
	Label, First, Count int
	Shape               sheet.Shape
	Format              sheet.Format
}

type worker struct{ batch *batch.Batch }

func main() {
	var w worker
	js.Global().Set("shiwakeSheet", js.FuncOf(func(_ js.Value, args []js.Value) any {
		reply, err := w.call(args[0].String(), args[1].String(), args[2])
		if err != nil {
			return map[string]any{"error": err.Error()}
		}
		return reply
	}))
	select {}
}

func (w *worker) call(method, arguments string, file js.Value) (any, error) {
	var r request
	if err := json.Unmarshal([]byte(arguments), &r); err != nil {
		return nil, err
	}
	switch method {
	case "open":
		content := make([]byte, file.Length())
		js.CopyBytesToGo(content, file)
		opened, outline, err := batch.Open(r.Opening, content)
		if err != nil {
			return nil, err
		}
		w.batch = opened
		return asJSON(outline)
	case "texts":
		return asJSON(w.batch.Texts(r.Chunk))
	case "store":
		return asJSON(w.batch.Store(r.Chunk, r.Results))
	case "list":
		return asJSON(w.batch.List(r.Label, r.First, r.Count))
	case "write":
		var out bytes.Buffer
		if err := w.batch.Write(&out, r.Shape, r.Format); err != nil {
			return nil, err
		}
		written := js.Global().Get("Uint8Array").New(out.Len())
		js.CopyBytesToJS(written, out.Bytes())
		return written, nil
	}
	return nil, fmt.Errorf("no method %q", method)
}

func asJSON(value any) (any, error) {
	text, err := json.Marshal(value)
	return string(text), err
}
