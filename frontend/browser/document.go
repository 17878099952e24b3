//go:build js

package browser

import (
	"syscall/js"
	"time"
)

// Document implements ui.Document.
type Document struct{}

func element(id string) js.Value { return document.Call("getElementById", id) }

// Language returns the page's language, which frontend/js/boot.js took from the browser.
func (Document) Language() string { return document.Get("documentElement").Get("lang").String() }

// SetLanguage implements ui.Document.
func (Document) SetLanguage(tag string) { document.Get("documentElement").Set("lang", tag) }

// ReplaceText goes through the editing commands, so that Ctrl+Z brings the old text back.
// The text area then reports its new content as it does after a paste.
func (Document) ReplaceText(text string) {
	area := element(textArea)
	area.Call("focus")
	area.Call("select")
	document.Call("execCommand", "insertText", false, text)
	area.Call("setSelectionRange", 0, 0)
}

// Focus implements ui.Document.
func (Document) Focus(id string) {
	if e := element(id); e.Truthy() {
		e.Call("focus")
	}
}

// Reveal scrolls the box with the id frame, and not the window, until the element is in view.
func (Document) Reveal(id, frame string) {
	e, box := element(id), element(frame)
	if !e.Truthy() || !box.Truthy() {
		return
	}
	const margin = 24
	inner, outer := e.Call("getBoundingClientRect"), box.Call("getBoundingClientRect")
	above := inner.Get("top").Float() - outer.Get("top").Float() - margin
	below := inner.Get("bottom").Float() - outer.Get("bottom").Float() + margin
	box.Call("scrollBy", 0, min(above, max(below, 0)))
}

// Pick opens the file dialogue of the input with this id.
func (Document) Pick(id string) { element(id).Call("click") }

// Ask implements ui.Document.
func (Document) Ask(question string) bool { return window.Call("confirm", question).Bool() }

// Copy implements ui.Document.
func (Document) Copy(text string) bool {
	if clipboard := window.Get("navigator").Get("clipboard"); clipboard.Truthy() {
		_, err := await(clipboard.Call("writeText", text))
		return err == nil
	}
	// Over plain HTTP there is only the old way.
	fill := js.FuncOf(func(_ js.Value, args []js.Value) any {
		args[0].Get("clipboardData").Call("setData", "text/plain", text)
		args[0].Call("preventDefault")
		return nil
	})
	defer fill.Release()
	document.Call("addEventListener", "copy", fill)
	defer document.Call("removeEventListener", "copy", fill)
	return document.Call("execCommand", "copy").Bool()
}

// Save implements ui.Document.
func (Document) Save(name, text string) { save(name, window.Get("Blob").New([]any{text})) }

func save(name string, blob js.Value) {
	// With no type a browser guesses one, and may add ".txt" to the name.
	address := window.Get("URL").Call("createObjectURL", blob.Call("slice", 0, blob.Get("size"), "application/octet-stream"))
	link := document.Call("createElement", "a")
	link.Set("href", address)
	link.Set("download", name)
	link.Call("click")
	time.AfterFunc(time.Minute, func() { window.Get("URL").Call("revokeObjectURL", address) })
}
