package job

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"runtime/debug"
)

// Run has the helper, whose command ends with ctx, do the job. Its progress goes to log.
func (j *Job) Run(ctx context.Context, command *exec.Cmd, log io.Writer) (*Outcome, error) {
	command.Stderr = log
	requests, inErr := command.StdinPipe()
	replies, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", command.Path, err)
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
		return nil, fmt.Errorf("the training helper stopped (%v). If memory ran out, lower --batch-size", exit) //nolint:errorlint // exit may be nil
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
		return fmt.Errorf("this helper is started by `trainer train`, and got no job from it: %w", err)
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
