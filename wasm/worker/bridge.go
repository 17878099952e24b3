//go:build js

package main

import (
	"io"
	"net/http"
	"strings"
	"syscall/js"

	"github.com/syumai/workers/cloudflare"

	"shiwake/shared/api"
	"shiwake/shared/classifier"
)

// bridge runs the API's handler without the streams of syumai/workers, which would make Go wait.
type bridge struct {
	model   *classifier.Classifier
	access  api.Access
	handler http.Handler
}

func (b *bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// An isolate can outlive a change of the secret.
	if key := api.ReadKey(cloudflare.Getenv); b.handler == nil || key != b.access.Key {
		b.access.Key = key
		b.handler = api.New(b.model, b.access)
	}
	// syumai/workers cuts every header at its commas, those in a key too.
	for name, values := range r.Header {
		r.Header[name] = []string{strings.Join(values, ",")}
	}
	r.Body = io.NopCloser(&wholeBody{pieces: binding.Get("body")})
	answer := wholeAnswer{ResponseWriter: w, body: js.Null()}
	b.handler.ServeHTTP(&answer, r)
	w.(interface{ WriteRawJSBody(js.Value) }).WriteRawJSBody(answer.body)
}

// wholeBody reads the array of Uint8Arrays that the shim received, which is null if the body broke off.
type wholeBody struct {
	pieces js.Value
	unread []byte
}

func (b *wholeBody) Read(p []byte) (int, error) {
	if b.pieces.IsNull() {
		return 0, io.ErrUnexpectedEOF
	}
	if len(b.unread) == 0 {
		piece := b.pieces.Call("shift")
		if piece.IsUndefined() {
			return 0, io.EOF
		}
		b.unread = make([]byte, piece.Length())
		js.CopyBytesToGo(b.unread, piece)
	}
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

// wholeAnswer copies the body to JavaScript. The API writes it in one piece.
type wholeAnswer struct {
	http.ResponseWriter
	body js.Value
}

var uint8Array = js.Global().Get("Uint8Array")

func (a *wholeAnswer) Write(p []byte) (int, error) {
	if !a.body.IsNull() {
		panic("the API wrote an answer in pieces")
	}
	a.body = uint8Array.New(len(p))
	return js.CopyBytesToJS(a.body, p), nil
}
