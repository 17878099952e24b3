// Package site puts the built page and a model together, as files to serve or publish.
package site

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"text/template"

	"shiwake/shared/modelfile"
	"shiwake/shared/token"
	"shiwake/trainer/notice"
)

//go:embed all:built
var embedded embed.FS

// Names in a published site.
const (
	index         = "index.html"
	SingleFile    = "shiwake.html"
	serviceWorker = "service-worker.js"
)

var errNotBuilt = errors.New("this trainer was built without the page; build it with `make build`")

// Site is the page with one model.
type Site struct {
	assets map[string][]part // by the name that the page asks for
	text   map[string]string // the built files that are not assets
	layout *template.Template
}

// New returns the site for the bytes of a model file.
func New(model []byte) (*Site, error) {
	built, err := fs.Sub(embedded, "built")
	if err != nil {
		return nil, err
	}
	m, err := modelfile.Read(model)
	if err != nil {
		return nil, err
	}
	return assemble(built, model, m)
}

func assemble(built fs.FS, model []byte, m *modelfile.Model) (*Site, error) {
	s := &Site{assets: map[string][]part{}, text: map[string]string{}}
	for _, file := range []string{index, "page.css", "boot.js", "download-worker.js", serviceWorker, notice.File} {
		content, err := fs.ReadFile(built, file)
		if err != nil {
			return nil, errNotBuilt
		}
		s.text[file] = string(content)
	}
	s.text[notice.File] += notice.Of(m)
	engine := "engine.wasm.gz"
	if token.NeedsMeCab(m.Tokenizer) {
		engine = "engine-mecab.wasm.gz"
	}
	for name, file := range map[string]string{
		"page": "page.wasm.gz", "engine": engine, "engineWorker": "engine-worker.js.gz",
		"sheet": "sheet.wasm.gz", "sheetWorker": "sheet-worker.js.gz",
		"adapt": "adapt.wasm.gz", "adaptWorker": "adapt-worker.js.gz",
	} {
		packed, err := fs.ReadFile(built, file)
		if err != nil {
			return nil, errNotBuilt
		}
		s.assets[name] = []part{newPart(name, packed)}
	}
	var err error
	if s.assets["model"], err = packModel(model); err != nil {
		return nil, err
	}
	// Not html/template: the policy names the script and the style by hash, so they go in unchanged.
	s.layout, err = template.New(index).Parse(s.text[index])
	return s, err
}

// hosted returns what a static host serves, by path.
func (s *Site) hosted() (map[string][]byte, error) {
	var page bytes.Buffer
	if err := s.writePage(&page, "connect-src 'self'; worker-src 'self' blob:", nil); err != nil {
		return nil, err
	}
	files := map[string][]byte{index: page.Bytes(), serviceWorker: []byte(s.text[serviceWorker]), notice.File: []byte(s.text[notice.File])}
	for _, p := range s.parts() {
		files[p.File] = p.packed
	}
	return files, nil
}

// writeSingleFile writes the whole site as one HTML file.
func (s *Site) writeSingleFile(w io.Writer) error {
	return s.writePage(w, "worker-src blob:", s.parts())
}

func (s *Site) parts() []part {
	var parts []part
	for _, name := range slices.Sorted(maps.Keys(s.assets)) {
		parts = append(parts, s.assets[name]...)
	}
	return parts
}

// writePage allows what reach says while the page starts; frontend/js/boot.js then withdraws it.
func (s *Site) writePage(w io.Writer, reach string, inside []part) error {
	manifest, err := json.Marshal(s.assets)
	if err != nil {
		return err
	}
	script, style := s.text["boot.js"], s.text["page.css"]
	return s.layout.Execute(w, map[string]any{
		"Policy": fmt.Sprintf("default-src 'none'; script-src %s 'wasm-unsafe-eval'; style-src %s; img-src data:; %s; base-uri 'none'; form-action 'none'",
			hashSource(script), hashSource(style), reach),
		"Script":         script,
		"Style":          style,
		"DownloadWorker": s.text["download-worker.js"],
		"Manifest":       string(manifest),
		"Licences":       s.text[notice.File],
		"Embedded":       inside,
	})
}

func hashSource(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
