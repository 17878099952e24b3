//go:build js

// Command worker is the HTTP API built to WebAssembly for Cloudflare Workers, on syumai/workers.
//
// The library's own shim starts a Go instance for each request. Ours, in js/, keeps one for the
// life of the isolate. That is safe only if Go never waits, because the platform forbids one request
// to resume another's I/O. So the shim brings each body whole, and each answer leaves whole.
package main

import (
	"runtime/debug"
	"syscall/js"
	"unsafe"

	"github.com/syumai/workers"

	"shiwake/shared/api"
	"shiwake/shared/classifier"
)

// binding is the object on which syumai/workers puts handleRequest. js/engine.js describes it.
var binding = js.Global().Get("context").Get("binding")

// garbageBytes is how much may pile up between collections, whatever the model's size.
const garbageBytes = 4 << 20

func main() {
	var file []byte
	// reserve gives the address to which the shim streams the model, so that no second copy exists.
	binding.Set("reserve", js.FuncOf(func(_ js.Value, args []js.Value) any {
		size := args[0].Int()
		debug.SetGCPercent(100 * garbageBytes / (size + garbageBytes))
		file = make([]byte, size)
		return uintptr(unsafe.Pointer(unsafe.SliceData(file)))
	}))
	binding.Set("load", js.FuncOf(func(_ js.Value, args []js.Value) any {
		model, err := classifier.Load(file)
		if err != nil {
			return err.Error()
		}
		workers.ServeNonBlock(&bridge{model: model, access: readAccess(args[0])})
		return ""
	}))
	select {}
}

func readAccess(settings js.Value) api.Access {
	access := api.Access{Public: settings.Get("public").Bool()}
	origins := settings.Get("origins")
	for i := range origins.Length() {
		access.Origins = append(access.Origins, origins.Index(i).String())
	}
	return access
}
