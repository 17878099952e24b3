//go:build js

// Command frontend is the page, built to WebAssembly.
package main

import (
	"github.com/vugu/vugu"
	"github.com/vugu/vugu/domrender"

	"shiwake/frontend/app"
	"shiwake/frontend/browser"
	"shiwake/frontend/ui"
)

func main() {
	if err := run(); err != nil {
		panic(err)
	}
}

func run() error {
	renderer, err := domrender.New("#page")
	if err != nil {
		return err
	}
	lock := renderer.EventEnv()
	builder, err := vugu.NewBuildEnv(lock)
	if err != nil {
		return err
	}
	update := func(change func()) {
		lock.Lock()
		defer lock.UnlockRender()
		change()
	}
	view := ui.NewView(app.New(&browser.Platform{}, update), browser.Document{}, update)
	browser.Listen(view, update)
	update(view.Restart)

	for renderer.EventWait() {
		lock.Lock()
		tree, effects := view.Frame(builder)
		lock.UnlockOnly()
		if err := renderer.Render(tree); err != nil {
			return err
		}
		for _, effect := range effects {
			effect()
		}
	}
	return nil
}
