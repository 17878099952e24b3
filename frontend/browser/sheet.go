//go:build js

package browser

import (
	"encoding/json"
	"syscall/js"

	"shiwake/frontend/app"
	"shiwake/frontend/batch/wire"
	"shiwake/frontend/report"
)

// sheet implements app.Sheet on frontend/js/sheet-worker.js.
type sheet struct {
	worker
	work int // bytes that would take an engine as long as any call may take on this file
}

type object = map[string]any

// StartSheet implements app.Platform.
func (p *Platform) StartSheet() (app.Sheet, error) {
	code, err := asset(app.SheetCode)
	if err != nil {
		return nil, err
	}
	w, err := startWorker(app.SheetCode)
	if err != nil {
		return nil, err
	}
	if _, err := w.call(0, "start", code); err != nil {
		w.Stop()
		return nil, err
	}
	return &sheet{worker: w}, nil
}

func (s *sheet) ask(method string, request object) (js.Value, error) {
	return s.call(s.work, "call", method, request)
}

func decode[T any](reply js.Value, err error) (T, error) {
	var value T
	if err == nil {
		err = json.Unmarshal([]byte(window.Get("JSON").Call("stringify", reply).String()), &value)
	}
	return value, err
}

func (s *sheet) Open(file app.File, layout wire.Layout, model *report.Model) (wire.Outline, error) {
	opening, err := json.Marshal(wire.Opening{Name: file.Name, Layout: layout, Labels: model.Labels, WholeText: model.WholeText})
	if err != nil {
		return wire.Outline{}, err
	}
	s.work = file.Size / 10
	return decode[wire.Outline](s.call(s.work, "open", window.Get("JSON").Call("parse", string(opening)), file.Content))
}

func (s *sheet) Texts(chunk int) (app.Opaque, error) { return s.ask("texts", object{"Chunk": chunk}) }

func (s *sheet) Store(chunk int, results app.Opaque) (wire.Tally, error) {
	return decode[wire.Tally](s.ask("store", object{"Chunk": chunk, "Results": results}))
}

func (s *sheet) List(label, first, count int) ([]wire.Entry, error) {
	return decode[[]wire.Entry](s.ask("list", object{"Label": label, "First": first, "Count": count}))
}

func (s *sheet) Download(name, shape, format string) error {
	blob, err := s.ask("write", object{"Shape": shape, "Format": format})
	if err == nil {
		save(name, blob)
	}
	return err
}
