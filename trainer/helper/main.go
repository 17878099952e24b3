// Command trainer-torch does the part of `trainer train` that needs libtorch. Given a --device
// choice as its argument, it only prints the device that it would use.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"shiwake/trainer/job"
	"shiwake/trainer/loop"
	"shiwake/trainer/network"
	"shiwake/trainer/torch"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	if len(os.Args) == 2 {
		device, err := loop.Device(os.Args[1])
		fmt.Print(device)
		return err
	}
	// The heap is a few large slices without pointers, so collecting often costs little.
	debug.SetGCPercent(10)
	runtime.GOMAXPROCS(torch.Threads()) // for the engine, which runs the frozen layers
	return job.Serve(os.Stdin, os.Stdout, func(ctx context.Context, j *job.Job) (*job.Outcome, error) {
		return loop.Fit(ctx, j, network.Starts{}, os.Stderr)
	})
}
