package loop

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"

	"shiwake/trainer/torch"
)

// progress is what a run has reached.
type progress struct {
	Loss       float64   // summed over this epoch's steps
	Thresholds []float32 // from the latest epoch
	BestF1     float64
	BestEpoch  int
	Best       [][]float32 // the parameters at BestEpoch
}

// checkpoint follows the job's fingerprint in the checkpoint file.
type checkpoint struct {
	Progress progress
	Steps    int
	Tensors  [][]float32 // the parameters, then the optimiser's moments
}

func (r *run) tensors() []torch.Tensor {
	return slices.Concat(r.optimiser.Parameters, r.optimiser.Moments)
}

func valuesOf(tensors []torch.Tensor) [][]float32 {
	values := make([][]float32, len(tensors))
	for i, tensor := range tensors {
		values[i] = tensor.Values()
	}
	return values
}

func assign(tensors []torch.Tensor, values [][]float32) {
	for i, tensor := range tensors {
		tensor.Assign(values[i])
	}
}

// save replaces the checkpoint. The draft has a fixed name, so that killed runs leave at most one.
func (r *run) save() error {
	if r.Checkpoint == "" {
		return nil
	}
	draft := r.Checkpoint + ".part"
	defer os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		encoder := gob.NewEncoder(file)
		state := checkpoint{r.progress, r.optimiser.Steps, valuesOf(r.tensors())}
		err = errors.Join(encoder.Encode(r.Fingerprint), encoder.Encode(state), file.Sync(), file.Close())
	}
	if err == nil {
		err = os.Rename(draft, r.Checkpoint)
	}
	if err != nil {
		return fmt.Errorf("cannot save the checkpoint %s. Make room, and the same command will resume: %w", r.Checkpoint, err)
	}
	return nil
}

// resume continues from a checkpoint of this very job, if there is one.
func (r *run) resume() {
	file, err := os.Open(r.Checkpoint)
	if err != nil {
		return
	}
	defer file.Close()
	var fingerprint string
	var state checkpoint
	decoder := gob.NewDecoder(bufio.NewReader(file))
	if decoder.Decode(&fingerprint) != nil || fingerprint != r.Fingerprint || decoder.Decode(&state) != nil {
		fmt.Fprintf(r.log, "Starting afresh: %s is damaged, or from other data or options\n", r.Checkpoint)
		return
	}
	r.progress, r.optimiser.Steps = state.Progress, state.Steps
	assign(r.tensors(), state.Tensors)
	fmt.Fprintf(r.log, "Resuming after step %d\n", state.Steps)
}
