package loop

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"slices"

	"shiwake/trainer/output"
	"shiwake/trainer/torch"
)

// progress is what a run has reached.
type progress struct {
	Loss       float64   // summed over this epoch's steps
	Thresholds []float32 // from the latest epoch
	DevF1      []float64 // after each epoch
	BestEpoch  int
	Best       [][]float32 // the parameters at BestEpoch
}

// header opens a checkpoint file. One message follows for each of the run's tensors, so that saving
// needs no copy of them all.
type header struct {
	Fingerprint string
	Progress    progress
	Steps       int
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

// save replaces the checkpoint.
func (r *run) save() error {
	if r.Checkpoint == "" {
		return nil
	}
	err := output.Write(r.Checkpoint, output.Private, func(w io.Writer) error { return r.encode(gob.NewEncoder(w)) })
	if err != nil {
		return fmt.Errorf("cannot save the checkpoint. Make room, and the same command will resume: %w", err)
	}
	return nil
}

func (r *run) encode(encoder *gob.Encoder) error {
	err := encoder.Encode(header{r.Fingerprint, r.progress, r.optimiser.Steps})
	for _, tensor := range r.tensors() {
		if err == nil {
			err = encoder.Encode(tensor.Values())
		}
	}
	return err
}

// resume continues from a checkpoint of this very job, if there is one.
func (r *run) resume() {
	file, err := os.Open(r.Checkpoint)
	if err != nil {
		return
	}
	defer file.Close()
	var saved header
	decoder, tensors := gob.NewDecoder(file), r.tensors()
	usable := decoder.Decode(&saved) == nil && saved.Fingerprint == r.Fingerprint
	values := make([][]float32, len(tensors))
	for i := range values {
		usable = usable && decoder.Decode(&values[i]) == nil
	}
	if !usable {
		fmt.Fprintf(r.log, "Starting afresh: %s is damaged, or from other data or options\n", r.Checkpoint)
		return
	}
	r.progress, r.optimiser.Steps = saved.Progress, saved.Steps
	assign(tensors, values)
	fmt.Fprintf(r.log, "Resuming after step %d\n", saved.Steps)
}
