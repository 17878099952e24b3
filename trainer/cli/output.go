package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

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

// replaceWhenComplete leaves an earlier file whole unless write succeeds.
func replaceWhenComplete(path string, write func(io.Writer) error) error {
	mode := os.FileMode(0o666)
	if earlier, err := os.Stat(path); err == nil {
		if mode = earlier.Mode(); !mode.IsRegular() {
			return fmt.Errorf("--out %s is not an ordinary file; give a file's name", path)
		}
	}
	partial := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d.part", filepath.Base(path), os.Getpid()))
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write --out %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial)
	if err := cmp.Or(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
