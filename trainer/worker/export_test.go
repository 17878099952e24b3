package worker

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/api"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

var small = modeltest.Bytes(modeltest.Model(modelfile.BERT))

// source has the real project files, and stand-ins for those that make builds.
func source(t *testing.T) fstest.MapFS {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte("module"))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	files := fstest.MapFS{
		"built/index.js": {Data: []byte("script")}, "built/worker.wasm.gz": {Data: packed.Bytes()}, "built/kernels.wasm.gz": {Data: packed.Bytes()},
		"built/shiwake-licences.txt": {Data: []byte("of the code")},
	}
	starters, err := readStarters(embedded)
	require.NoError(t, err)
	for _, f := range starters {
		files["project/"+f.path] = &fstest.MapFile{Data: f.content}
	}
	return files
}

// ofSize is a valid model that is mostly vocabulary.
func ofSize(size int) []byte {
	m := modeltest.Model(modelfile.BERT)
	width := m.Encoder.Width
	rows := size / (width + 4)
	m.Encoder.Tokens = modelfile.Table{Rows: rows, Cols: width, Bits: 8, Codes: make([]byte, rows*width), Scales: make([]float32, rows)}
	return modeltest.Bytes(m)
}

func read(t *testing.T, dir, name string) []byte {
	content, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return content
}

func readSettings(t *testing.T, dir string) (s settings) {
	_, object, _ := strings.Cut(string(read(t, dir, settingsFile)), "export default")
	require.NoError(t, json.NewDecoder(strings.NewReader(object)).Decode(&s))
	return s
}

func TestALargeModelIsCutIntoAssets(t *testing.T) {
	dir, model := filepath.Join(t.TempDir(), "new", "folder"), ofSize(40e6)
	require.NoError(t, export(source(t), dir, model, Options{}))
	var joined []byte
	for _, p := range readSettings(t, dir).Parts {
		piece := read(t, dir, "model/"+p.Name)
		assert.Equal(t, p.Size, len(piece))
		assert.Less(t, p.Size, 25<<20)
		joined = append(joined, piece...)
	}
	assert.True(t, bytes.Equal(model, joined))
	assert.Equal(t, "module", string(read(t, dir, "src/worker.wasm")))
	assert.Regexp(t, `(?s)^of the code.*the encoder`, string(read(t, dir, "shiwake-licences.txt")))
	assert.Contains(t, string(read(t, dir, ".gitignore")), ".dev.vars")
}

func TestAModelThatCannotFitIsRefused(t *testing.T) {
	longWindow := modeltest.Model(modelfile.ModernBERT)
	longWindow.Encoder.Window, longWindow.Encoder.Intermediate = 8192, 1024
	longWindow.Encoder = *modeltest.Encoder(longWindow.Encoder.Config, longWindow.Encoder.Tokens.Rows, 1)
	for _, model := range [][]byte{ofSize(90e6), modeltest.Bytes(longWindow)} {
		dir := filepath.Join(t.TempDir(), "worker")
		err := export(source(t), dir, model, Options{})
		assert.ErrorContains(t, err, "128 MB")
		assert.ErrorContains(t, err, "trainer serve")
		assert.NoDirExists(t, dir)
	}
}

func TestExportingAgainReplacesTheModelAndAccessAlone(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, export(source(t), dir, small, Options{Public: true, Origins: api.Origins{"*"}}))
	first := readSettings(t, dir)
	assert.Equal(t, settings{true, api.Origins{"*"}, api.MaxBodyBytes, first.Parts}, first)
	for _, name := range []string{"wrangler.jsonc", "model/notes.txt"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o644))
	}

	require.NoError(t, export(source(t), dir, modeltest.Bytes(modeltest.Model(modelfile.ModernBERT)), Options{}))
	second := readSettings(t, dir)
	assert.Equal(t, settings{false, api.Origins{}, api.MaxBodyBytes, second.Parts}, second)
	assert.Equal(t, "mine", string(read(t, dir, "wrangler.jsonc")))
	left, err := fs.Glob(os.DirFS(dir), "model/*")
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"model/notes.txt", "model/" + second.Parts[0].Name}, left)
}

func TestAnotherProjectIsLeftAlone(t *testing.T) {
	for _, name := range []string{"wrangler.toml", "wrangler.jsonc", "src/index.js", "src/settings.js", "model/reports.safetensors"} {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, fstest.MapFS{name: {Data: []byte("mine")}}))
		assert.ErrorContains(t, export(source(t), dir, small, Options{}), "a folder of its own", name)
		assert.Equal(t, "mine", string(read(t, dir, name)))
		assert.NoFileExists(t, filepath.Join(dir, "src/worker.wasm"))
	}
}

func TestATrainerWithoutTheWorkerSaysSo(t *testing.T) {
	assert.ErrorIs(t, export(fstest.MapFS{}, t.TempDir(), small, Options{}), errNotBuilt)
}
