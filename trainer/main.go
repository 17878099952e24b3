// Command trainer trains, measures and runs multi-label text classifiers.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"os/user"
	"strconv"
	"syscall"

	"shiwake/trainer/cli"
)

func main() {
	// Standard output is for results alone, and the hub client prints its progress there.
	results := os.Stdout
	os.Stdout = os.Stderr

	// The caches of libtorch and of the encoders are found through HOME, which services often lack.
	if _, err := os.UserHomeDir(); err != nil {
		if account, err := user.LookupId(strconv.Itoa(os.Getuid())); err == nil {
			_ = os.Setenv("HOME", account.HomeDir)
		}
	}

	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintln(os.Stderr, "trainer: internal error, please report it with the command:", fault)
			os.Exit(2)
		}
	}()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends whatever ignores the first
	if err := cli.Run(ctx, os.Args[1:], os.Stdin, results, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "trainer:", err)
		os.Exit(1)
	}
}
