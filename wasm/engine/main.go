//go:build js

// Command engine is the classifier built to WebAssembly. One instance holds one model.
// With the build tag "mecab" it also runs the models that cut words with MeCab.
//
// It sets the global "engine" to an object of functions, which wasm/js calls. Each returns its
// answer as JSON text, or an object with the code and message of an error.
package main

import (
	"errors"
	"syscall/js"
	"unsafe"

	"shiwake/shared/classifier"
	"shiwake/shared/jsonout"
	"shiwake/shared/kernel"
	"shiwake/shared/modelfile"
	"shiwake/shared/token"
)

type engine struct {
	file  []byte
	model *classifier.Classifier
}

func main() {
	var e engine
	js.Global().Set("engine", map[string]any{
		"kernels":      kernel.Best().Name,
		"maxTextBytes": classifier.MaxTextBytes,
		"reserve":      js.FuncOf(e.reserve),
		"load":         export(e.load),
		"checkLength":  export(checkLength),
		"classify":     export(e.classify),
		"explain":      export(e.explain),
		"vectors":      export(e.vectors),
		"split":        export(split),
	})
	select {}
}

// reserve takes the size of a model file and gives the address that the caller must copy it to.
// Passing the bytes themselves would keep the caller's copy alive until Go's next collection.
func (e *engine) reserve(_ js.Value, args []js.Value) any {
	e.file = make([]byte, args[0].Int())
	return uintptr(unsafe.Pointer(unsafe.SliceData(e.file)))
}

// load reads the reserved file and gives the model's description.
func (e *engine) load([]js.Value) (json []byte, err error) {
	if e.model, err = classifier.Load(e.file); err != nil {
		return nil, err
	}
	return e.model.Info().AppendJSON(nil), nil
}

// checkLength takes a text's index and size in bytes, so that a long one is refused without being copied in.
func checkLength(args []js.Value) ([]byte, error) {
	return []byte("null"), classifier.CheckLength(args[0].Int(), args[1].Int())
}

// classify takes noSplit, allScores and then the texts, and gives their results.
func (e *engine) classify(args []js.Value) ([]byte, error) {
	results, err := e.model.Classify(textsOf(args[2:]), classifier.Options{NoSplit: args[0].Truthy(), AllScores: args[1].Truthy()})
	return jsonout.Array(nil, results, func(b []byte, r classifier.Result) []byte { return r.AppendJSON(b) }), err
}

// explain takes a text and a label, and gives the text's words.
func (e *engine) explain(args []js.Value) ([]byte, error) {
	explanation, err := e.model.Explain(args[0].String(), args[1].String())
	return jsonout.Array(nil, explanation.Words, func(b []byte, w classifier.Word) []byte { return w.AppendJSON(b) }), err
}

// vectors takes texts, and gives each one's vector and scores.
func (e *engine) vectors(args []js.Value) ([]byte, error) {
	vectors, scores, err := e.model.Vectors(textsOf(args))
	row := -1
	return jsonout.Array(nil, vectors, func(b []byte, vector []float32) []byte {
		row++
		b = jsonout.Array(append(b, `{"vector":`...), vector, jsonout.Float)
		return append(jsonout.Array(append(b, `,"scores":`...), scores[row], jsonout.Float), '}')
	}), err
}

// split takes a text, and gives its sentences.
func split(args []js.Value) ([]byte, error) {
	return jsonout.Array(nil, classifier.Split(args[0].String()), func(b []byte, s classifier.Sentence) []byte {
		return append(jsonout.Stretch(append(b, '{'), s.Text, s.Start, s.End), '}')
	}), nil
}

func textsOf(args []js.Value) []string {
	texts := make([]string, len(args))
	for i, text := range args {
		texts[i] = text.String()
	}
	return texts
}

func export(call func(args []js.Value) (json []byte, err error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		json, err := call(args)
		if err != nil {
			return map[string]any{"code": code(err), "message": err.Error()}
		}
		return unsafe.String(unsafe.SliceData(json), len(json))
	})
}

func code(err error) string {
	switch {
	case errors.Is(err, modelfile.ErrNotModel):
		return "not-a-model"
	case errors.Is(err, modelfile.ErrDamaged):
		return "damaged"
	case errors.Is(err, modelfile.ErrNewer):
		return "newer"
	case errors.Is(err, token.ErrNoMeCab):
		return "needs-mecab"
	case errors.Is(err, classifier.ErrTooLong):
		return "too-long"
	default:
		return "bad-argument"
	}
}
