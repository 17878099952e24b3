//go:build js

package browser

import (
	"syscall/js"
	"time"
)

// A worker that dies may say nothing, so one that stays silent for far longer than its work
// could take on a slow machine counts as stopped.
const (
	patience        = time.Minute
	patiencePerByte = 5 * time.Millisecond
)

type worker struct{ calls js.Value }

func startWorker(name string) (worker, error) {
	script, err := asset(name + "Worker")
	if err != nil {
		return worker{}, err
	}
	var w worker
	err = try(func() { w.calls = host.Call("startWorker", script, name) })
	return w, err
}

// call waits for a method that has about this many bytes of text to read.
func (w worker) call(bytes int, method string, args ...any) (js.Value, error) {
	limit := min(patience+time.Duration(bytes)*patiencePerByte, 24*time.Hour)
	timer := time.AfterFunc(limit, func() { w.calls.Call("stop", "no answer in "+limit.Round(time.Second).String()) })
	defer timer.Stop()
	return await(w.calls.Call("call", append([]any{method}, args...)...))
}

func (w worker) Stop() { w.calls.Call("stop", "no longer needed") }
