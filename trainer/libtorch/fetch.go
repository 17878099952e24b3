package libtorch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// A source is a package manager's command that installs libtorch into the folder that follows it.
// The manager checks each download against its index, and knows the user's mirrors and proxy.
type source struct {
	what    string
	command []string
}

// sources lists those whose programs are installed, the smallest download first.
func sources(ctx context.Context, release Release, cuda bool) (found []source) {
	for _, conda := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(conda); err == nil && !cuda {
			build := "cpu*"
			if runtime.GOARCH == "amd64" {
				build = "cpu_mkl*"
			}
			found = append(found, source{"from conda-forge with " + conda + ": about 260 MB, and 1.7 GB on disk", []string{conda, "create",
				fmt.Sprintf("libtorch=%v.*=%s", release, build), "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"}})
			break
		}
	}
	if exec.CommandContext(ctx, "python3", "-m", "pip", "--version").Run() != nil {
		return found
	}
	pip := func(options ...string) []string {
		command := []string{"python3", "-m", "pip", "install", fmt.Sprintf("torch==%v.*", release), "--no-compile", "--disable-pip-version-check"}
		return append(append(command, options...), "--target")
	}
	if !cuda {
		index := cmp.Or(os.Getenv("TORCH_CPU_INDEX"), "https://download.pytorch.org/whl/cpu")
		found = append(found, source{"from PyTorch's index with pip: some hundreds of MB", pip("--no-deps", "--retries", "0", "--index-url", index)})
	}
	// The usual index has only the CUDA build, which runs on a processor too.
	return append(found, source{"with CUDA from PyPI with pip: about 3 GB, and 5 GB on disk", pip()})
}

// fetch fills a draft, and gives it the folder's name only once it is whole.
func fetch(ctx context.Context, folder string, release Release, cuda bool, log io.Writer) error {
	sources := sources(ctx, release, cuda)
	if len(sources) == 0 && cuda {
		return fmt.Errorf("fetching libtorch %v for CUDA takes pip. Install it, or set LIBTORCH to a copy", release)
	} else if len(sources) == 0 {
		return fmt.Errorf("training needs libtorch %v, and fetching it takes micromamba, conda or pip. Install one of them, or set LIBTORCH to a copy (see docs/install.md). `trainer adapt` needs no libtorch", release)
	}
	held, err := lock(ctx, folder, log)
	if err != nil {
		return err
	}
	defer held.Close()
	if exists(folder) {
		return nil
	}
	drafts := folder + ".drafts"
	_ = os.RemoveAll(drafts) // those of killed runs only take up room
	defer os.RemoveAll(drafts)
	transcript, err := os.Create(folder + ".log")
	if err != nil {
		return err
	}
	defer transcript.Close()
	for _, source := range sources {
		fmt.Fprintf(log, "Fetching libtorch %v %s, in %s. This is done once.\n", release, source.what, folder)
		if err = source.install(ctx, drafts, folder, transcript); err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		fmt.Fprintln(log, "That failed:", err)
	}
	return fmt.Errorf("libtorch %v could not be fetched, and %s has the details. Check the network, HTTPS_PROXY and the room on the disk, or set LIBTORCH to a copy (see docs/install.md)", release, transcript.Name())
}

// lock lets one process at a time fetch into a folder.
func lock(ctx context.Context, folder string, log io.Writer) (held io.Closer, err error) {
	file, locked := flock.New(folder+".lock"), false
	if err = os.MkdirAll(filepath.Dir(folder), 0o755); err == nil {
		locked, err = file.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("libtorch cannot be kept in the cache (%w). Set XDG_CACHE_HOME to a writable folder", err)
	} else if !locked {
		fmt.Fprintln(log, "Waiting for another run that is fetching", folder)
		_, err = file.TryLockContext(ctx, 200*time.Millisecond)
	}
	return file, err
}

func (s source) install(ctx context.Context, drafts, folder string, transcript *os.File) error {
	if err := os.MkdirAll(drafts, 0o755); err != nil {
		return err
	}
	// A name of its own, since a killed run's package manager may still be writing.
	work, err := os.MkdirTemp(drafts, "")
	if err != nil {
		return err
	}
	draft := filepath.Join(work, "libtorch")
	command := exec.CommandContext(ctx, s.command[0], append(s.command[1:], draft)...)
	command.Env = append(os.Environ(), "TMPDIR="+work) // pip unpacks there, and /tmp is often small
	command.Stdout, command.Stderr = transcript, transcript
	if err := command.Run(); err != nil {
		return err
	}
	if _, err := open(draft); err != nil {
		return fmt.Errorf("what was installed %w", err)
	}
	return os.Rename(draft, folder)
}
