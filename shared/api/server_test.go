package api

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

const report = "ポンプが止まった。😀軸受が摩耗していた。\n新品に交換した。"

var public = Access{Public: true}

// server is the handler on loopback. Every exchange with it is checked against the OpenAPI description.
type server struct {
	*httptest.Server
	t       *testing.T
	handler *handler
}

func load(t *testing.T, m *modelfile.Model) *classifier.Classifier {
	model, err := classifier.Load(modeltest.Bytes(m))
	require.NoError(t, err)
	return model
}

func start(t *testing.T, access Access) *server {
	return startWith(t, modeltest.Model(modelfile.BERT), access)
}

func startWith(t *testing.T, m *modelfile.Model, access Access) *server {
	h := newHandler(load(t, m), access)
	s := &server{httptest.NewServer(h.limited()), t, h}
	t.Cleanup(s.Close)
	return s
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func (s *server) post(path string, request any) reply {
	body, err := json.Marshal(request)
	require.NoError(s.t, err)
	return s.send("POST "+path, string(body), "Content-Type: application/json")
}

// send takes a method with its path, and headers as they are typed.
func (s *server) send(line, body string, headers ...string) reply {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	require.NoError(s.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	return s.do(request)
}

func (s *server) do(request *http.Request) reply {
	s.t.Helper()
	response, err := s.Client().Do(request)
	require.NoError(s.t, err)
	r := receive(s.t, response)
	if request.Method != http.MethodHead && r.status != http.StatusNoContent {
		require.NoError(s.t, conforms(s.t, request, r))
	}
	return r
}

func receive(t *testing.T, response *http.Response) reply {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return reply{response.StatusCode, response.Header, body}
}

var openAPI = sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromData(description) })

func conforms(t *testing.T, request *http.Request, r reply) error {
	doc, err := openAPI()
	require.NoError(t, err)
	item := doc.Paths.Value(request.URL.Path)
	if item == nil {
		return doc.Components.Schemas["Error"].Value.VisitJSON(decode[any](t, r))
	}
	route := &routers.Route{Spec: doc, PathItem: item}
	for route.Method, route.Operation = range item.Operations() { // each path has one
	}
	return openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 r.status,
		Header:                 r.header,
		Body:                   io.NopCloser(bytes.NewReader(r.body)),
		Options:                &openapi3filter.Options{IncludeResponseStatus: true},
	})
}

func decode[T any](t *testing.T, r reply) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(r.body, &value), "%s", r.body)
	return value
}

func (r reply) results(t *testing.T) []classifier.Result {
	t.Helper()
	require.Equal(t, http.StatusOK, r.status, "%s", r.body)
	return decode[struct{ Results []classifier.Result }](t, r).Results
}

// refused checks the status, and that the code and message together have the given words.
func (r reply) refused(t *testing.T, status int, words string) {
	t.Helper()
	require.Equal(t, status, r.status, "%.300s", r.body)
	refusal := decode[struct{ Error Error }](t, r).Error
	require.Contains(t, refusal.Code+": "+refusal.Message, words)
}

type object = map[string]any
