//go:build js

package browser

import (
	"encoding/binary"
	"slices"
	"syscall/js"

	"shiwake/frontend/app"
	"shiwake/frontend/report"
	"shiwake/shared/place"
	"shiwake/shared/sentence"
)

// engine implements app.Engine on frontend/js/engine-worker.js.
type engine struct {
	worker
	model *report.Model
}

// StartEngine implements app.Platform.
func (p *Platform) StartEngine(model app.Opaque) (app.Engine, error) {
	module, err := p.engineModule()
	if err != nil {
		return nil, err
	}
	w, err := startWorker("engine")
	if err != nil {
		return nil, err
	}
	info, err := w.call(0, "load", model, module)
	if err != nil {
		w.Stop()
		return nil, err
	}
	places := info.Get("places")
	return engine{w, &report.Model{
		Labels:     each(info.Get("labels"), js.Value.String),
		Thresholds: each(info.Get("thresholds"), toFloat32),
		WholeText:  info.Get("unit").String() == "document",
		NeverEmpty: info.Get("neverEmpty").Bool(),
		Places:     place.Table{Priors: each(places.Get("priors"), toFloat32), Shares: each(places.Get("shares"), toFloat32), Lifts: each(places.Get("lifts"), toFloat32)},
	}}, nil
}

func (e engine) Model() *report.Model { return e.model }

func (e engine) Predict(units []string) ([][]float32, error) {
	size := 0
	for _, unit := range units {
		size += len(unit)
	}
	results, err := e.call(size, "classify", toArray(units), map[string]any{"noSplit": true, "allScores": true})
	return each(results, e.scores), err
}

func (e engine) scores(result js.Value) []float32 {
	scores, byName := make([]float32, len(e.model.Labels)), result.Get("scores")
	for i, label := range e.model.Labels {
		if score := byName.Get(label); score.Type() == js.TypeNumber { // text with nothing to read has none
			scores[i] = toFloat32(score)
		}
	}
	return scores
}

func (e engine) Split(text string) ([]sentence.Span, error) {
	sent := window.Get("Uint8Array").New(len(text))
	js.CopyBytesToJS(sent, []byte(text))
	reply, err := e.call(0, "split", sent)
	if err != nil {
		return nil, err
	}
	bounds := make([]byte, reply.Length())
	js.CopyBytesToGo(bounds, reply)
	spans := make([]sentence.Span, 0, len(bounds)/8)
	for pair := range slices.Chunk(bounds, 8) {
		spans = append(spans, sentence.Span{Start: int(binary.LittleEndian.Uint32(pair)), End: int(binary.LittleEndian.Uint32(pair[4:]))})
	}
	return spans, nil
}

func (e engine) Explain(text, label string) ([]app.Word, error) {
	const readings = 10 // of a long text
	words, err := e.call(readings*len(text), "explain", text, label)
	return each(words, func(w js.Value) app.Word {
		return app.Word{Text: w.Get("text").String(), Start: w.Get("start").Int(), End: w.Get("end").Int(), Weight: w.Get("weight").Float()}
	}), err
}

func (e engine) Classify(texts app.Opaque) (app.Opaque, error) {
	size := 0
	for _, length := range each(texts.(js.Value), stringLength) {
		size += 3 * length
	}
	return e.call(size, "classify", texts)
}

// stringLength counts UTF-16 units without copying the string into Go.
func stringLength(text js.Value) int { return window.Call("Object", text).Length() }
