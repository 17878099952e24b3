// Command trainer-torch does the part of `trainer train` that needs libtorch.
package main

import (
	"context"
	"fmt"
	"os"

	"shiwake/trainer/job"
	"shiwake/trainer/loop"
)

func main() {
	fit := func(ctx context.Context, j *job.Job) (*job.Outcome, error) { return loop.Fit(ctx, j, os.Stderr) }
	if err := job.Serve(os.Stdin, os.Stdout, fit); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
