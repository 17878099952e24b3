//go:build js

package browser

import (
	"encoding/json"
	"syscall/js"

	"shiwake/frontend/app"
	"shiwake/shared/adapt/summary"
)

// adapter implements app.Adapter on frontend/js/adapt-worker.js.
type adapter struct {
	worker
	code, engine js.Value
	progress     func(float64)
}

// StartAdapter implements app.Platform.
func (p *Platform) StartAdapter(progress func(float64)) (app.Adapter, error) {
	a := adapter{progress: progress}
	var err error
	if a.engine, err = p.engineModule(); err != nil {
		return nil, err
	}
	if a.code, err = asset(app.AdaptCode); err != nil {
		return nil, err
	}
	a.worker, err = startWorker(app.AdaptCode)
	return a, err
}

func (a adapter) Adapt(model app.Opaque, rows string) (adapted app.Opaque, told summary.Summary, err error) {
	const fitting = 100_000 // bytes that would take an engine as long
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		go a.progress(args[0].Get("fraction").Float())
		return nil
	})
	defer listener.Release()
	a.calls.Set("onNews", listener)
	defer a.calls.Delete("onNews")
	reply, err := a.call(len(rows)+fitting, "adapt", a.code, a.engine, model, rows)
	if err != nil {
		return nil, told, err
	}
	err = json.Unmarshal([]byte(reply.Get("summary").String()), &told)
	return reply.Get("adapted"), told, err
}
