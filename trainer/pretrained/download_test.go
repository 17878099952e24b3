package pretrained_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/trainer/pretrained"
	"shiwake/trainer/traintest"
)

var tohokuFiles = []string{"config.json", "tokenizer_config.json", "vocab.txt", "pytorch_model.bin"}

// breakingHub serves the tiny Tohoku BERT, and hangs up halfway through its first answer for one file.
func breakingHub(t *testing.T, victim string, saysLength bool) *httptest.Server {
	var broken atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file := path.Base(r.URL.Path)
		body, err := os.ReadFile(traintest.Testdata("encoders", "bert-japanese", file))
		if err != nil {
			body = fmt.Appendf(nil, `{"sha": "%s", "siblings": [{"rfilename": "%s"}]}`, strings.Repeat("a", 40), strings.Join(tohokuFiles, `"}, {"rfilename": "`))
		}
		w.Header().Set("ETag", `"`+file+`"`)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		if file == victim && r.Method == http.MethodGet && !broken.Swap(true) {
			body = body[:len(body)/2]
			if !saysLength {
				w.Header().Del("Content-Length")
				w.Header().Set("Transfer-Encoding", "identity") // the body ends where the connection does
			}
		}
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestABrokenDownloadIsNeverUsedAndStartsAgain(t *testing.T) {
	const listing = "main"
	for _, victim := range []string{listing, "vocab.txt", "pytorch_model.bin"} {
		for _, saysLength := range []bool{true, false} {
			t.Run(fmt.Sprint(victim, " with length: ", saysLength), func(t *testing.T) {
				t.Setenv("HF_ENDPOINT", breakingHub(t, victim, saysLength).URL)
				t.Setenv("HF_HUB_CACHE", t.TempDir())
				t.Setenv("HF_TOKEN", "")
				locate := func(offline string) (pretrained.Source, error) {
					t.Setenv("HF_HUB_OFFLINE", offline)
					return pretrained.Locate(t.Context(), "acme/tiny")
				}
				_, err := locate("0")
				require.ErrorContains(t, err, "try again")
				_, err = locate("1")
				require.ErrorContains(t, err, "HF_HUB_OFFLINE is set")

				source, err := locate("0")
				require.NoError(t, err)
				for _, file := range tohokuFiles {
					want, _ := os.ReadFile(traintest.Testdata("encoders", "bert-japanese", file))
					got, err := os.ReadFile(filepath.Join(source.Dir, file))
					require.NoError(t, err)
					assert.Equal(t, want, got, file)
				}
				offline, err := locate("1")
				require.NoError(t, err)
				assert.Equal(t, source, offline)
			})
		}
	}
}
