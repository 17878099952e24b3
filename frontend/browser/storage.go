//go:build js

package browser

import (
	"strings"
	"syscall/js"
)

// localStorage implements confirmed.Storage.
type localStorage struct{}

// keyPrefix keeps apart two sites on one host. A single file keeps its reports when it is moved.
func keyPrefix() string {
	location := window.Get("location")
	if location.Get("protocol").String() == "file:" {
		return "shiwake file "
	}
	return "shiwake " + window.Get("URL").New(".", location.Get("href")).Get("pathname").String() + " "
}

// store is reached through a call, because where storage is forbidden the mere property throws,
// and Go can only catch what a call throws.
func store() js.Value { return window.Get("Reflect").Call("get", window, "localStorage") }

// All is empty where storage is forbidden; Set then says why.
func (localStorage) All() map[string]string {
	all, prefix := map[string]string{}, keyPrefix()
	_ = try(func() {
		for _, key := range each(window.Get("Object").Call("keys", store()), js.Value.String) {
			if name, ours := strings.CutPrefix(key, prefix); ours {
				all[name] = store().Call("getItem", key).String()
			}
		}
	})
	return all
}

func (localStorage) Set(key, value string) error {
	return try(func() { store().Call("setItem", keyPrefix()+key, value) })
}

func (localStorage) Remove(key string) { store().Call("removeItem", keyPrefix()+key) }
