// Package api is the classifier's HTTP interface: one handler for `trainer serve` and for the worker.
//
// openapi.json describes it. The package logs nothing, so no request's text can reach a log.
package api

import (
	_ "embed"
	"encoding/json/v2"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"shiwake/shared/classifier"
)

// HealthPath answers whenever the model is loaded.
const HealthPath = "/healthz"

//go:embed openapi.json
var description []byte

// Access says who gets answers. The zero value lets nobody in.
type Access struct {
	Key        string  // the bearer key; once it is set, every request needs it
	Public     bool    // while there is no key, answer everybody instead of nobody
	OpenHealth bool    // HealthPath needs no key, for a load balancer's sake
	Origins    Origins // the sites whose pages may call
}

type handler struct {
	model  *classifier.Classifier
	info   classifier.Info
	access Access
	queue  *queue
}

type route struct {
	methods []string
	answer  func(*handler, *http.Request) ([]byte, error)
}

var (
	get  = []string{http.MethodGet, http.MethodHead}
	post = []string{http.MethodPost}
)

var routes = map[string]route{
	"/v1/classify":  {post, (*handler).classify},
	"/v1/explain":   {post, (*handler).explain},
	"/v1/model":     {get, (*handler).describeModel},
	HealthPath:      {get, always([]byte(`{"status":"ok"}`))},
	"/openapi.json": {get, always(description)},
}

// New returns the handler for a model. It waits only for a request's body, and for its turn while
// other requests are being answered; given whole requests one at a time, it never waits.
func New(model *classifier.Classifier, access Access) http.Handler {
	return newHandler(model, access).limited()
}

func newHandler(model *classifier.Classifier, access Access) *handler {
	// Twice the cores, so that a few long requests do not hold up the short ones.
	return &handler{model, model.Info(), access, newQueue(2*runtime.GOMAXPROCS(0), maxWaiting, maxWait)}
}

// limited also keeps net/http from waiting for the rest of a body before it sends the refusal.
func (h *handler) limited() http.Handler { return http.MaxBytesHandler(h, MaxBodyBytes) }

// Owns reports whether a path is the API's, for a server that has other pages too.
func Owns(path string) bool {
	_, found := routes[path]
	return found || strings.HasPrefix(path, "/v1/")
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h.access.Origins.admit(w.Header(), r); err != nil {
		WriteError(w, err)
		return
	}
	if isPreflight(r) { // a browser never sends the key with one
		w.WriteHeader(http.StatusNoContent)
		return
	}
	body, err := h.answer(w.Header(), r)
	if err != nil {
		WriteError(w, err)
		return
	}
	writeJSON(w, http.StatusOK, body)
}

func (h *handler) answer(header http.Header, r *http.Request) ([]byte, error) {
	if err := h.access.check(r); err != nil {
		header.Set("WWW-Authenticate", "Bearer")
		return nil, err
	}
	route, found := routes[r.URL.Path]
	if !found {
		return nil, refuse(http.StatusNotFound, "not-found", "there is no such path; /openapi.json lists them")
	}
	if !slices.Contains(route.methods, r.Method) {
		header.Set("Allow", strings.Join(route.methods, ", "))
		return nil, refuse(http.StatusMethodNotAllowed, "wrong-method", "%s takes %s", r.URL.Path, route.methods[0])
	}
	return route.answer(h, r)
}

func always(body []byte) func(*handler, *http.Request) ([]byte, error) {
	return func(*handler, *http.Request) ([]byte, error) { return body, nil }
}

// describeModel adds the limits to what the JavaScript package gives as model.info.
func (h *handler) describeModel(*http.Request) ([]byte, error) {
	stated, err := json.Marshal(limits, json.Deterministic(true))
	info := h.info.AppendJSON(nil)
	return slices.Concat(info[:len(info)-1], []byte(`,"limits":`), stated, []byte("}")), err
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	header.Set("Content-Type", "application/json; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Cache-Control", "no-store") // answers repeat the text
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // fails only once the client has gone
}
