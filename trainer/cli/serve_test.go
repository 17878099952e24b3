package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var greeting = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "hello") })

func TestServeKeepsToLoopbackUnlessPublic(t *testing.T) {
	for _, addr := range []string{":8080", "0.0.0.0:8080", "[::]:8080"} {
		_, err := (&serveCmd{Addr: addr}).address()
		assert.ErrorContains(t, err, "--public", addr)
		_, err = (&serveCmd{Addr: addr, Public: true}).address()
		assert.NoError(t, err, addr)
	}
	_, err := (&serveCmd{Addr: "8080"}).address()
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

func TestServePrintsItsAddressAndStopsCleanly(t *testing.T) {
	c := &serveCmd{Addr: "127.0.0.1:0"}
	address, err := c.address()
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	ended := make(chan error)
	go func() { ended <- c.serve(ctx, address, greeting, streams{Out: out, Err: io.Discard}) }()

	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	response, err := http.Get(strings.TrimSpace(line))
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, "hello", string(body))

	stop()
	assert.NoError(t, <-ended)
}
