package site

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/trainer/notice"
)

// testSite stands on a mock of the built page. The browser tests in frontend/test use the real one.
func testSite(t *testing.T, model string) *Site {
	built := fstest.MapFS{
		index:         {Data: []byte(`{{.Policy}} {{.Manifest}} id="download-worker" {{range .Embedded}}{{.Base64}}{{end}} {{.Licences}}`)},
		serviceWorker: {Data: []byte("shiwake worker")},
	}
	for _, name := range []string{
		"page.css", "boot.js", "download-worker.js", notice.File,
		"page.wasm.gz", "engine.wasm.gz", "sheet.wasm.gz", "engine-worker.js.gz", "sheet-worker.js.gz", "adapt.wasm.gz", "adapt-worker.js.gz",
	} {
		built[name] = &fstest.MapFile{Data: []byte(name)}
	}
	m := modeltest.Model(modelfile.BERT)
	m.Origin = modelfile.Origin{Encoder: model, Licence: "cc-by-sa-4.0"}
	s, err := assemble(built, []byte(model), m)
	require.NoError(t, err)
	return s
}

func TestWithoutTheBuiltPage(t *testing.T) {
	_, err := assemble(fstest.MapFS{}, nil, nil)
	assert.ErrorIs(t, err, errNotBuilt)
}

func TestALargeModelIsCutIntoParts(t *testing.T) {
	model := bytes.Repeat([]byte("weights"), partSize/7+1)
	parts, err := packModel(model)
	require.NoError(t, err)
	require.Len(t, parts, 2)
	var joined bytes.Buffer
	for _, p := range parts {
		r, err := gzip.NewReader(bytes.NewReader(p.packed))
		require.NoError(t, err)
		_, err = io.Copy(&joined, r)
		require.NoError(t, err)
	}
	assert.True(t, bytes.Equal(model, joined.Bytes()))
}

func TestExportReplacesTheOldModelAndNothingElse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "site")
	old, next := testSite(t, "old"), testSite(t, "next")
	require.NoError(t, old.Export(dir))
	foreign := filepath.Join(dir, partFolder, "logo.png")
	require.NoError(t, os.WriteFile(foreign, nil, 0o644))
	require.NoError(t, next.Export(dir))

	assert.NoFileExists(t, filepath.Join(dir, old.assets["model"][0].File))
	assert.FileExists(t, filepath.Join(dir, next.assets["model"][0].File))
	assert.FileExists(t, foreign)
	single, err := os.ReadFile(filepath.Join(dir, SingleFile))
	require.NoError(t, err)
	assert.Contains(t, string(single), next.assets["model"][0].Base64())
	assert.NotContains(t, string(single), "'self'")
}

func TestBothFormsCreditTheEncoderAsText(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, testSite(t, "acme/</script>bert").Export(dir))
	for _, name := range []string{notice.File, SingleFile} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Regexp(t, `(?s)shiwake-licences.txt.*"acme/&lt;/script>bert".*"cc-by-sa-4.0"`, string(content))
	}
}

func TestExportLeavesAnotherSiteAlone(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, index), []byte("our intranet"), 0o644))
	assert.ErrorContains(t, testSite(t, "model").Export(dir), "belongs to another site")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestHandler(t *testing.T) {
	s := testSite(t, "model")
	handler, err := s.Handler()
	require.NoError(t, err)
	ask := func(method, path string) *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(method, path, nil))
		return response
	}
	page, model := ask(http.MethodGet, "/"), s.assets["model"][0]
	assert.Contains(t, page.Body.String(), model.File)
	assert.Equal(t, "no-cache", page.Header().Get("Cache-Control"))
	assert.Equal(t, model.packed, ask(http.MethodGet, "/"+model.File).Body.Bytes())
	assert.Equal(t, http.StatusNotFound, ask(http.MethodGet, "/assets/").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, ask(http.MethodPost, "/").Code)
}
