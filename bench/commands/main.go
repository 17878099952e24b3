//go:build linux

// Command commands runs the trainer on the files that bench/commands/prepare wrote, and prints each
// command's time and peak memory. It is a program of its own because Linux counts a parent's
// memory towards its child's peak.
package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type benchmark struct {
	Trainer string   `arg:"" type:"existingfile" help:"The program to measure."`
	Folder  string   `arg:"" type:"existingdir" help:"Holds the inputs."`
	Only    []string `arg:"" optional:"" help:"Run only the commands whose lines contain one of these."`
}

func main() {
	command := kong.Parse(&benchmark{})
	command.FatalIfErrorf(command.Run())
}

func (b *benchmark) Run() error {
	fmt.Println("| Input | `trainer` | Time, s | CPU, s | Memory, MB |\n|---|---|--:|--:|--:|")
	for _, g := range groups {
		input := g.input
		for _, line := range g.lines {
			if b.Only != nil && !slices.ContainsFunc(b.Only, func(part string) bool { return strings.Contains(line, part) }) {
				continue
			}
			c, err := b.median(line)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | `%s` | %s | %s | %.0f |\n", input, line, seconds(c.wall), seconds(c.cpu), c.megabytes)
			input = ""
		}
	}
	return nil
}

type cost struct {
	wall, cpu time.Duration
	megabytes float64
}

// median repeats a quick command, and runs a slow one once.
func (b *benchmark) median(line string) (cost, error) {
	const mostRuns, enough = 15, time.Second
	var runs []cost
	for start := time.Now(); len(runs) < mostRuns && time.Since(start) < enough; {
		c, err := b.once(line)
		if err != nil {
			return c, err
		}
		runs = append(runs, c)
	}
	slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return runs[len(runs)/2], nil
}

func (b *benchmark) once(line string) (cost, error) {
	var log strings.Builder
	command := exec.Command(b.Trainer, strings.Fields(line)...)
	command.Dir, command.Stderr = b.Folder, &log
	start := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, fmt.Errorf("trainer %s: %w\n%s", line, err, log.String())
	}
	state := command.ProcessState
	kibibytes := state.SysUsage().(*syscall.Rusage).Maxrss
	return cost{time.Since(start), state.UserTime() + state.SystemTime(), float64(kibibytes) * 1024 / 1e6}, nil
}

func seconds(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.3f", d.Seconds())
	}
	return fmt.Sprintf("%.1f", d.Seconds())
}
