//go:build js

package browser

import (
	"slices"
	"syscall/js"
	"time"

	"shiwake/frontend/app"
	"shiwake/frontend/ui"
)

const textArea = "text"

// A long text is read once typing pauses, since each reading copies and splits all of it.
const (
	longText    = 30_000 // UTF-16 units
	typingPause = 200 * time.Millisecond
)

// Listen connects the events that vugu cannot carry: those outside its tree, and those of the text
// area, whose whole content it would copy through JSON on every key.
func Listen(view *ui.View, update func(func())) {
	listenToText(view, update)
	listenForFiles(view, update)
	on("storage", func(js.Value) { go update(view.ReloadConfirmed) })
	on("keydown", func(event js.Value) {
		if !event.Get("key").Equal(js.ValueOf("Enter")) || event.Get("isComposing").Truthy() {
			return
		}
		if event.Get("ctrlKey").Truthy() || event.Get("metaKey").Truthy() {
			event.Call("preventDefault")
			go update(view.ConfirmByKey)
		}
	})
}

// on handlers pass their work to a goroutine, because an event can fire while the lock is held.
func on(name string, handle func(event js.Value)) {
	window.Call("addEventListener", name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	}))
}

func targets(event js.Value, id string) bool { return event.Get("target").Equal(element(id)) }

func listenToText(view *ui.View, update func(func())) {
	read := func() { view.SetText(element(textArea).Get("value").String()) }
	pause := time.AfterFunc(typingPause, func() { update(read) })
	pause.Stop()
	on("input", func(event js.Value) {
		switch {
		case !targets(event, textArea):
		case event.Get("target").Get("textLength").Int() > longText:
			go update(view.ExpectText)
			pause.Reset(typingPause)
		default:
			go update(read)
		}
	})

	followCaret := func(event js.Value) {
		if targets(event, textArea) {
			go update(func() { view.SelectAt(element(textArea).Get("selectionStart").Int()) })
		}
	}
	on("click", followCaret)
	on("keyup", func(event js.Value) {
		moves := []string{"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"}
		if slices.Contains(moves, event.Get("key").String()) && !event.Get("isComposing").Truthy() {
			followCaret(event)
		}
	})
}

func listenForFiles(view *ui.View, update func(func())) {
	on("change", func(event js.Value) {
		model := targets(event, ui.ModelPicker)
		if !model && !targets(event, ui.ReportsPicker) {
			return
		}
		files := each(event.Get("target").Get("files"), toFile)
		event.Get("target").Set("value", "") // so that the same file can be picked again
		if model && len(files) == 1 {
			go update(func() { view.OpenModel(files[0]) })
		} else {
			go update(func() { view.Receive(files) })
		}
	})

	// Dragged text is left to the text area.
	carriesFiles := func(event js.Value) bool {
		transfer := event.Get("dataTransfer")
		return transfer.Truthy() && transfer.Get("types").Call("includes", "Files").Bool()
	}
	depth := 0 // entering a child comes before leaving its parent
	track := func(to int) {
		if (to > 0) != (depth > 0) {
			go update(func() { view.Dragging = depth > 0 })
		}
		depth = max(to, 0)
	}
	for name, handle := range map[string]func(js.Value){
		"dragenter": func(js.Value) { track(depth + 1) },
		"dragleave": func(js.Value) { track(depth - 1) },
		"dragover":  func(js.Value) {},
		"drop": func(event js.Value) {
			track(0)
			files := each(event.Get("dataTransfer").Get("files"), toFile)
			go update(func() { view.Receive(files) })
		},
	} {
		on(name, func(event js.Value) {
			if carriesFiles(event) {
				event.Call("preventDefault")
				handle(event)
			}
		})
	}
}

func toFile(file js.Value) app.File {
	return app.File{Name: file.Get("name").String(), Size: file.Get("size").Int(), Content: file}
}
