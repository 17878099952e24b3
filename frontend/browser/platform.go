//go:build js

package browser

import (
	"sync"
	"syscall/js"

	"shiwake/frontend/app"
	"shiwake/frontend/confirmed"
)

// Platform implements app.Platform.
type Platform struct {
	compiling sync.Mutex
	engine    js.Value // a WebAssembly.Module, which all workers share
}

func asset(name string) (js.Value, error) { return await(host.Call("asset", name)) }

// PublishedModel implements app.Platform.
func (p *Platform) PublishedModel(progress func(float64)) (app.Opaque, error) {
	shown := -1
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if fraction := args[0].Float(); int(100*fraction) != shown {
			shown = int(100 * fraction)
			go progress(fraction)
		}
		return nil
	})
	defer listener.Release()
	defer host.Set("onProgress", host.Get("onProgress"))
	host.Set("onProgress", listener)
	return asset("model")
}

// ReadModel takes a copy, since workers start later too and the file may have changed by then.
func (p *Platform) ReadModel(file app.File) (app.Opaque, error) {
	blob, err := await(window.Get("Response").New(file.Content.(js.Value).Call("stream")).Call("blob"))
	if err != nil {
		return nil, &app.Failure{Cause: app.Unreadable, Detail: err.Error()}
	}
	return blob, nil
}

func (p *Platform) engineModule() (js.Value, error) {
	p.compiling.Lock()
	defer p.compiling.Unlock()
	if p.engine.Truthy() {
		return p.engine, nil
	}
	code, err := asset("engine")
	if err == nil {
		code, err = await(code.Call("arrayBuffer"))
	}
	if err == nil {
		p.engine, err = await(window.Get("WebAssembly").Call("compile", code))
	}
	return p.engine, err
}

// FetchCode implements app.Platform.
func (p *Platform) FetchCode(name string) {
	host.Call("asset", name)
	host.Call("asset", name+"Worker")
}

// Download implements app.Platform.
func (p *Platform) Download(name string, model app.Opaque) { save(name, model.(js.Value)) }

// KeepOffline implements app.Platform.
func (p *Platform) KeepOffline() bool {
	kept, err := await(host.Call("keepOffline"))
	return err == nil && kept.Truthy()
}

// Cores implements app.Platform.
func (p *Platform) Cores() int { return window.Get("navigator").Get("hardwareConcurrency").Int() }

// Storage implements app.Platform.
func (p *Platform) Storage() confirmed.Storage { return localStorage{} }
