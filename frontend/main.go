//go:build js

// Command frontend is the page, built to WebAssembly.
package main

import (
	"runtime"
	"runtime/debug"
	"time"

	"github.com/vugu/vugu"
	"github.com/vugu/vugu/domrender"

	"shiwake/frontend/app"
	"shiwake/frontend/browser"
	"shiwake/frontend/ui"
)

func main() {
	// Every frame is garbage, and the collector works on the thread that takes the keys.
	debug.SetGCPercent(400)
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
	screen := &screen{lock: lock}
	view := ui.NewView(app.New(&browser.Platform{}, screen), browser.Document{}, screen.Update)
	browser.Listen(view, screen.Update)
	screen.Update(view.Restart)

	for renderer.EventWait() {
		runtime.Gosched() // requests go out first, so that the engines work during the render
		lock.Lock()
		tree, effects := view.Frame(builder)
		screen.requested = false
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

// screen implements app.Screen on vugu, which would render once for every request.
type screen struct {
	lock      vugu.EventEnv
	requested bool // a frame is on its way
	promised  bool // a timer will request one
}

const progressInterval = 150 * time.Millisecond

func (s *screen) Update(change func()) {
	s.lock.Lock()
	change()
	if s.requested {
		s.lock.UnlockOnly()
		return
	}
	s.requested = true
	s.lock.UnlockRender()
}

func (s *screen) UpdateProgress(change func()) {
	s.lock.Lock()
	defer s.lock.UnlockOnly()
	change()
	if !s.promised {
		s.promised = true
		time.AfterFunc(progressInterval, func() { s.Update(func() { s.promised = false }) })
	}
}
