// Package output writes the trainer's files, on Windows too, so that a failure, a full disk or a
// kill at any moment leaves the earlier file whole.
package output

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The permissions of a new file, before the umask. A file that is replaced keeps its own.
const (
	Shared  fs.FileMode = 0o666
	Private fs.FileMode = 0o600
)

// Check refuses, before any work, an option's file that cannot be written or that is one of the inputs.
func Check(option, path string, inputs ...string) error {
	if out, err := os.Stat(path); err == nil {
		if !out.Mode().IsRegular() {
			return fmt.Errorf("%s %s is not a file. Name one", option, path)
		}
		if err := CheckApart(out, inputs...); err != nil {
			return err
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".shiwake-*")
	if err != nil {
		return fmt.Errorf("%s %s cannot be written. Choose a folder that exists and is writable: %w", option, path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// CheckApart refuses an output that is one of the inputs, under any name.
func CheckApart(out fs.FileInfo, inputs ...string) error {
	for _, input := range inputs {
		if in, err := os.Stat(input); err == nil && in.Mode().IsRegular() && os.SameFile(in, out) {
			return fmt.Errorf("%s is to be written but is also an input. Write to a file elsewhere", input)
		}
	}
	return nil
}

// Write lets fill write a draft beside path, and renames it once it is complete and on the disk.
func Write(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	if earlier, err := os.Stat(path); err == nil {
		if mode = earlier.Mode(); !mode.IsRegular() {
			return fmt.Errorf("%s is not a file, so it cannot be replaced", path)
		}
	}
	folder, prefix := filepath.Dir(path), "."+filepath.Base(path)+".draft-"
	removeDrafts(folder, prefix)
	// Two writers never share a draft, so neither can put a mixture in place.
	draft, err := os.OpenFile(filepath.Join(folder, prefix+rand.Text()[:8]), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	err = cmp.Or(fill(draft), draft.Sync(), draft.Close())
	if err == nil {
		return os.Rename(draft.Name(), path)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == draft.Name() {
		return fmt.Errorf("cannot write %s: %w", path, failed.Err)
	}
	return err
}

// WriteBytes is Write for a shared file whose content is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, Shared, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// removeDrafts clears what killed runs left. One that cannot be removed only takes up room.
func removeDrafts(folder, prefix string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
