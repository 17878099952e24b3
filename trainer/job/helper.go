package job

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
)

// helperName is the program that links libtorch, installed beside the trainer.
const helperName = "trainer-torch"

// FindHelper returns the helper's path.
func FindHelper() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(filepath.Join(filepath.Dir(self), helperName))
	if err != nil {
		return "", fmt.Errorf("training needs %s beside %s. `make build` builds both on Linux", helperName, self)
	}
	return path, nil
}

// FindDevice asks the helper what a --device choice comes to on this machine: cpu or cuda.
func FindDevice(ctx context.Context, helper, asked string) (string, error) {
	device, err := exec.CommandContext(ctx, helper, asked).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return string(device), err
}

// Run has the helper do the job, with its progress going to log.
func (j *Job) Run(ctx context.Context, helper string, log io.Writer) (*Outcome, error) {
	command := exec.CommandContext(ctx, helper)
	command.Stderr = log
	requests, inErr := command.StdinPipe()
	replies, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", helper, err)
	}
	var outcome Outcome
	err := gob.NewEncoder(requests).Encode(j)
	if err == nil {
		releaseMemory()
		err = gob.NewDecoder(replies).Decode(&outcome)
	}
	requests.Close()
	exit := command.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%s stopped (%v). If memory ran out, lower --batch-size; if libtorch has moved, run `make build` again", helperName, exit) //nolint:errorlint // exit may be nil
	case outcome.Failure != "":
		return nil, errors.New(outcome.Failure)
	}
	return &outcome, nil
}

// releaseMemory returns the buffers that carried the weights, which libtorch's allocator cannot reuse.
// It takes two collections to empty gob's pool.
func releaseMemory() {
	runtime.GC()
	debug.FreeOSMemory()
}

// Serve is the helper's side of Run. Work's context ends when the trainer does, however it died.
func Serve(in io.Reader, out io.Writer, work func(context.Context, *Job) (*Outcome, error)) error {
	var j Job
	received := sha256.New()
	if err := gob.NewDecoder(io.TeeReader(in, received)).Decode(&j); err != nil {
		return fmt.Errorf("%s is started by `trainer train`, and got no job from it: %w", helperName, err)
	}
	j.Fingerprint = hex.EncodeToString(received.Sum(nil))
	releaseMemory()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, in)
		cancel()
	}()
	outcome, err := work(ctx, &j)
	if err != nil {
		outcome = &Outcome{Failure: err.Error()}
	}
	return gob.NewEncoder(out).Encode(outcome)
}
