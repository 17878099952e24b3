package site

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"shiwake/trainer/notice"
	"shiwake/trainer/output"
)

// Export writes the site and the single file into dir. Over an earlier export it replaces the page
// last and then removes the old model; it touches no file that is not its own.
func (s *Site) Export(dir string) error {
	files, err := s.hosted()
	if err != nil {
		return err
	}
	var single bytes.Buffer
	if err := s.writeSingleFile(&single); err != nil {
		return err
	}
	files[SingleFile] = single.Bytes()

	if err := checkOurs(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, partFolder), 0o755); err != nil {
		return err
	}
	var order []string
	for _, p := range s.parts() {
		order = append(order, p.File)
	}
	for _, name := range append(order, notice.File, serviceWorker, SingleFile, index) {
		if err := output.WriteBytes(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return removeOldParts(dir, files)
}

// checkOurs refuses to replace somebody else's page. The marks are in every version of ours.
func checkOurs(dir string) error {
	for name, mark := range map[string]string{index: `id="download-worker"`, serviceWorker: "shiwake "} {
		path := filepath.Join(dir, name)
		if content, err := os.ReadFile(path); err == nil && !bytes.Contains(content, []byte(mark)) {
			return fmt.Errorf("%s belongs to another site; export to a folder of its own", path)
		}
	}
	return nil
}

func removeOldParts(dir string, current map[string][]byte) error {
	entries, err := os.ReadDir(filepath.Join(dir, partFolder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := partFolder + "/" + entry.Name()
		if partName.MatchString(entry.Name()) && current[name] == nil {
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}
