package cli

import (
	"fmt"
	"os"
	"path/filepath"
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

// checkOutput refuses, before any work, a file that cannot be written or that is one of the inputs.
func checkOutput(option, path string, inputs ...string) error {
	if out, err := os.Stat(path); err == nil {
		if !out.Mode().IsRegular() {
			return fmt.Errorf("%s %s is not a file. Name one", option, path)
		}
		for _, input := range inputs {
			if in, err := os.Stat(input); err == nil && os.SameFile(in, out) {
				return fmt.Errorf("%s %s is also an input. Choose another name", option, path)
			}
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".shiwake-*")
	if err != nil {
		return fmt.Errorf("%s %s cannot be written. Choose a folder that exists and is writable: %w", option, path, err)
	}
	probe.Close()
	return os.Remove(probe.Name())
}
