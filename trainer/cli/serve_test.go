package cli

import (
	"bufio"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/api"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

var greeting = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") })

func TestServeKeepsToLoopbackUnlessKeyedOrPublic(t *testing.T) {
	for _, addr := range []string{":8080", "0.0.0.0:8080", "[::]:8080"} {
		_, err := (&serveCmd{Addr: addr}).address("")
		assert.ErrorContains(t, err, "--public", addr)
		_, err = (&serveCmd{Addr: addr, Public: true}).address("")
		assert.NoError(t, err, addr)
		_, err = (&serveCmd{Addr: addr}).address("key")
		assert.NoError(t, err, addr)
	}
	_, err := (&serveCmd{Addr: "8080"}).address("")
	assert.ErrorContains(t, err, "HOST:PORT")
}

func TestServeAnswersOnlyToItsOwnNames(t *testing.T) {
	local := serveCmd{Addr: "127.0.0.1:8080"}
	public := serveCmd{Addr: ":8080", Public: true, AllowHost: []string{"reports.example"}}
	for host, want := range map[string][2]bool{
		"127.0.0.1:8080":         {true, true},
		"LOCALHOST:8080":         {true, true},
		"[::1]:8080":             {true, true},
		"192.0.2.7:8080":         {false, true},
		"reports.example":        {false, true},
		"other.example:8080":     {false, false},
		"localhost.example:8080": {false, false},
		"":                       {false, false},
	} {
		for i, c := range []serveCmd{local, public} {
			request, response := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
			request.Host = host
			c.checkHost(greeting).ServeHTTP(response, request)
			assert.Equal(t, want[i], response.Code == http.StatusOK, "host %q, public %v", host, c.Public)
		}
	}
}

func TestAKeyedServerHasTheAPIAndNoPage(t *testing.T) {
	t.Setenv(api.KeyVariable, "key")
	model := filepath.Join(t.TempDir(), "m.safetensors")
	require.NoError(t, os.WriteFile(model, modeltest.Bytes(modeltest.Model(modelfile.BERT)), 0o644))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- Run(ctx, []string{"serve", "--model", model, "--addr", "127.0.0.1:0", "--public"}, nil, out, io.Discard)
		out.Close()
	}()
	address, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)

	status := func(path, key string) int {
		request, err := http.NewRequest(http.MethodGet, strings.TrimSpace(address)+path, nil)
		require.NoError(t, err)
		request.Host = "any.example"
		request.Header.Set("Authorization", "Bearer "+key)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	for path, want := range map[string][2]int{"": {401, 404}, "index.html": {401, 404}, "v1/model": {401, 200}, "healthz": {200, 200}} {
		assert.Equal(t, want, [2]int{status(path, "wrong"), status(path, "key")}, path)
	}
	stop()
	assert.NoError(t, <-ended)
}

func TestAStalledDownloadDoesNotHoldUpTheEnd(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	endless := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for chunk, err := make([]byte, 1<<20), error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	})
	ended := make(chan error)
	go func() { ended <- serve(ctx, listener, timeDownloads(ctx, endless), log.New(io.Discard, "", 0)) }()
	response, err := http.Get("http://" + listener.Addr().String())
	require.NoError(t, err)
	defer response.Body.Close()
	stop()
	assert.NoError(t, <-ended, "it was not cut off at the end of the time for answers")
}

func TestAPanicAnswers500AndLogsNoText(t *testing.T) {
	var logged strings.Builder
	failing := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("極秘") })
	response := httptest.NewRecorder()
	answerPanics(failing, log.New(&logged, "", 0)).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/", nil))
	assert.Equal(t, http.StatusInternalServerError, response.Code)
	assert.Contains(t, response.Body.String(), `"code":"internal"`)
	assert.Contains(t, logged.String(), "serve_test.go")
	assert.NotContains(t, logged.String()+response.Body.String(), "極秘")
}
