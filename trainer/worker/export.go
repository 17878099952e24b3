package worker

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/trainer/notice"
	"shiwake/trainer/output"
)

// Export writes the project for the bytes of a model file into dir, unless the model cannot fit a worker.
// Over an earlier export it replaces the code and the model, and keeps the files that a user may edit.
func Export(dir string, model []byte, o Options) error { return export(embedded, dir, model, o) }

func export(source fs.FS, dir string, model []byte, o Options) error {
	m, err := modelfile.Read(model)
	if err != nil {
		return err
	}
	if err := checkFit(model, m); err != nil {
		return err
	}
	files, err := generate(source, model, notice.Of(m), o)
	if err != nil {
		return err
	}
	starters, err := readStarters(source)
	if err != nil {
		return err
	}
	if err := checkOurs(dir, files); err != nil {
		return err
	}
	starters = slices.DeleteFunc(starters, func(f file) bool { return exists(filepath.Join(dir, f.path)) })
	for _, f := range slices.Concat(files, starters) {
		path := filepath.Join(dir, f.path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := output.WriteBytes(path, f.content); err != nil {
			return err
		}
	}
	return removeOldParts(dir, files)
}

// readStarters returns the files that are written only where they are missing.
func readStarters(source fs.FS) ([]file, error) {
	entries, err := fs.ReadDir(source, "project")
	files := make([]file, len(entries))
	for i, entry := range entries {
		content, readErr := fs.ReadFile(source, "project/"+entry.Name())
		files[i], err = file{entry.Name(), content}, errors.Join(err, readErr)
	}
	return files, err
}

// checkOurs refuses a folder with another project in it. Its code would be lost, its wrangler
// settings would take the place of ours, and whatever it has in model/ would be uploaded.
func checkOurs(dir string, files []file) error {
	if earlier, err := os.ReadFile(filepath.Join(dir, settingsFile)); err == nil && bytes.HasPrefix(earlier, []byte(settingsMark)) {
		return nil
	}
	taken := []string{"wrangler.toml", "wrangler.json", "wrangler.jsonc", "package.json", modelFolder}
	for _, f := range files {
		taken = append(taken, f.path)
	}
	for _, name := range taken {
		if path := filepath.Join(dir, name); exists(path) {
			return fmt.Errorf("%s is not from a finished export; export to a folder of its own", path)
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

var partName = regexp.MustCompile(`^[0-9a-f]{64}\.bin$`)

func removeOldParts(dir string, current []file) error {
	entries, err := os.ReadDir(filepath.Join(dir, modelFolder))
	for _, entry := range entries {
		path := modelFolder + "/" + entry.Name()
		if partName.MatchString(entry.Name()) && !slices.ContainsFunc(current, func(f file) bool { return f.path == path }) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, path)))
		}
	}
	return err
}
