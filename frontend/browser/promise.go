//go:build js

// Package browser gives the page its workers, storage and events, through syscall/js.
package browser

import (
	"syscall/js"

	"shiwake/frontend/app"
)

var (
	window   = js.Global()
	document = window.Get("document")
	host     = window.Get("shiwake") // set by frontend/js/boot.js
)

// await blocks its goroutine, so an event handler must not call it.
func await(promise js.Value) (js.Value, error) {
	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1)
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled <- outcome{value: args[0]}
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled <- outcome{err: failure(args[0])}
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	result := <-settled
	return result.value, result.err
}

// causes sorts the codes of the JavaScript package and of our workers. Any other means app.Stopped.
var causes = map[string]app.Cause{
	"download":     app.DownloadFailed,
	"not-a-model":  app.ModelDamaged,
	"damaged":      app.ModelDamaged,
	"newer":        app.ModelTooNew,
	"needs-mecab":  app.NeedsMeCab,
	"unsupported":  app.Unsupported,
	"too-long":     app.Refused,
	"bad-argument": app.Refused,
	"refused":      app.Refused,
	"unreadable":   app.Unreadable,
}

func failure(thrown js.Value) *app.Failure {
	cause, known := causes[thrown.Get("code").String()]
	if !known {
		cause = app.Stopped
	}
	return &app.Failure{Cause: cause, Detail: thrown.Get("message").String()}
}

// try returns what JavaScript throws during call.
func try(call func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	call()
	return nil
}

// each converts a JavaScript array, or null.
func each[T any](array js.Value, convert func(js.Value) T) []T {
	if !array.Truthy() {
		return nil
	}
	items := make([]T, array.Length())
	for i := range items {
		items[i] = convert(array.Index(i))
	}
	return items
}

func toFloat32(v js.Value) float32 { return float32(v.Float()) }

func toArray(texts []string) []any {
	array := make([]any, len(texts))
	for i, text := range texts {
		array[i] = text
	}
	return array
}
