package cli

import (
	"os"
	"slices"

	"shiwake/shared/table"
)

// onlyText reports whether path has no room for labels: it is a folder, plain text, or a table of
// nothing but text and report ids. Faults are left for the reader to report.
func onlyText(path string, named table.Columns) bool {
	// A pipe can be read only once.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir()
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	reader, err := table.Open(path, file, named)
	if err != nil {
		return false
	}
	defer reader.Close()
	chosen := reader.Columns()
	return reader.Plain() || !slices.ContainsFunc(reader.Header(), func(name string) bool { return name != chosen.Text && name != chosen.Doc })
}
