// Package worker puts the built Cloudflare worker and a model together, as a project for wrangler.
package worker

import (
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"shiwake/shared/api"
	"shiwake/trainer/notice"
)

//go:embed all:built all:project
var embedded embed.FS

var errNotBuilt = errors.New("this trainer was built without the worker; build it with `make build`")

// Options say who may call the worker.
type Options struct {
	Public  bool // answer everybody while no key is set
	Origins api.Origins
}

const (
	modelFolder  = "model"
	settingsFile = "src/settings.js"
	// settingsMark tells an earlier export from somebody else's project. It is in every version.
	settingsMark = "// Written by `trainer export worker`"
	// partSize keeps each file under the platform's 25 MiB for a static asset.
	partSize = 24 << 20
)

// settings is what wasm/worker/js/settings.d.ts describes.
type settings struct {
	Public       bool        `json:"public"`
	Origins      api.Origins `json:"origins"`
	MaxBodyBytes int         `json:"maxBodyBytes"`
	Parts        []part      `json:"parts"`
}

// part is named after its content. Only somebody who has the model can know the name, which keeps
// the model private even if the project is changed to serve its assets.
type part struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

type file struct {
	path    string
	content []byte
}

// generate returns the files that every export replaces. The settings, which name the model, come last.
func generate(source fs.FS, model []byte, credit string, o Options) ([]file, error) {
	files, err := readBuilt(source, credit)
	if err != nil {
		return nil, err
	}
	s := settings{Public: o.Public, Origins: o.Origins, MaxBodyBytes: api.MaxBodyBytes}
	for piece := range slices.Chunk(model, partSize) {
		name := fmt.Sprintf("%x.bin", sha256.Sum256(piece))
		s.Parts = append(s.Parts, part{name, len(piece)})
		files = append(files, file{modelFolder + "/" + name, piece})
	}
	text, err := json.Marshal(s, jsontext.WithIndent("  "))
	script := fmt.Appendf(nil, "%s, which replaces it each time.\nexport default %s;\n", settingsMark, text)
	return append(files, file{settingsFile, script}), err
}

// readBuilt returns the code, and its licences followed by the model's credit.
func readBuilt(source fs.FS, credit string) ([]file, error) {
	script, scriptErr := fs.ReadFile(source, "built/index.js")
	licences, licencesErr := fs.ReadFile(source, "built/"+notice.File)
	if scriptErr != nil || licencesErr != nil {
		return nil, errNotBuilt
	}
	files := []file{{"src/index.js", script}, {notice.File, append(licences, credit...)}}
	for _, name := range []string{"worker.wasm", "kernels.wasm"} {
		module, err := unpack(source, "built/"+name+".gz")
		if err != nil {
			return nil, errNotBuilt
		}
		files = append(files, file{"src/" + name, module})
	}
	return files, nil
}

func unpack(source fs.FS, path string) ([]byte, error) {
	packed, err := source.Open(path)
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	content, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(content)
}
