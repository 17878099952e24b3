// Command trainer-torch does the part of `trainer train` that needs libtorch.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"shiwake/trainer/job"
	"shiwake/trainer/loop"
	"shiwake/trainer/network"
)

func main() {
	// The heap is a few large slices without pointers, so collecting often costs little.
	debug.SetGCPercent(20)
	fit := func(ctx context.Context, j *job.Job) (*job.Outcome, error) {
		return loop.Fit(ctx, j, network.Starts{}, os.Stderr)
	}
	if err := job.Serve(os.Stdin, os.Stdout, fit); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
