package libtorch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// search looks for a libtorch that suits one purpose.
type search struct {
	release Release           // what is fetched if none suits
	suits   func(Build) error // its error reads on from the folder's name
	beside  string            // a folder to try before all others; optional
	cache   string
	log     io.Writer
}

// ForCompiling returns a libtorch to build the helper with, fetching one into cache if need be.
func ForCompiling(ctx context.Context, cache string, log io.Writer) (Build, error) {
	return search{release: preferred, cache: cache, log: log, suits: func(b Build) error {
		if b.Release.before(oldest) {
			return fmt.Errorf("holds libtorch %v, where %v or later is needed", b.Release, oldest)
		} else if !b.headers {
			return errors.New("holds a libtorch without its include/ folder")
		}
		return nil
	}}.find(ctx, "auto")
}

// find returns a libtorch for a --device choice.
func (s search) find(ctx context.Context, device string) (Build, error) {
	if named := os.Getenv("LIBTORCH"); named != "" {
		build, err := s.try(named, false)
		if err != nil {
			err = fmt.Errorf("LIBTORCH=%s %w. Name the folder of a libtorch %v, or unset LIBTORCH to have one fetched", named, err, s.release)
		}
		return build, err
	}
	if device != "cpu" && hasGPU(ctx) {
		build, err := s.findOrFetch(ctx, true)
		if err == nil || device == "cuda" || ctx.Err() != nil {
			return build, err
		}
		fmt.Fprintf(s.log, "Going on without the GPU, because %v.\n", err)
	} else if device == "cuda" {
		return Build{}, errors.New("--device cuda needs an NVIDIA GPU that nvidia-smi lists and CUDA_VISIBLE_DEVICES does not hide. Use --device cpu here")
	}
	return s.findOrFetch(ctx, false)
}

func (s search) findOrFetch(ctx context.Context, cuda bool) (Build, error) {
	var passed strings.Builder
	for folder := range s.folders(ctx) {
		if folder == "" {
			continue
		}
		build, err := s.try(folder, cuda)
		if err == nil {
			return build, nil
		} else if ctx.Err() != nil {
			return Build{}, ctx.Err()
		} else if !errors.Is(err, errAbsent) {
			fmt.Fprintf(&passed, "%s %v.\n", folder, err)
		}
	}
	folder := s.cached(cuda)
	if !exists(folder) {
		fmt.Fprint(s.log, passed.String())
		if err := fetch(ctx, folder, s.release, cuda, s.log); err != nil {
			return Build{}, err
		}
	}
	build, err := s.try(folder, cuda)
	if err != nil {
		err = fmt.Errorf("%s %w. If that folder is damaged, delete it to have it fetched again", folder, err)
	}
	return build, err
}

func (s search) try(folder string, cuda bool) (Build, error) {
	build, err := open(folder)
	if err != nil {
		return build, err
	} else if cuda && !build.CUDA {
		return build, errors.New("holds a libtorch without CUDA")
	}
	return build, s.suits(build)
}

// folders yields the places to look in, and starts Python only if the earlier ones fail.
func (s search) folders(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = yield(s.beside) && yield(s.cached(false)) && yield(s.cached(true)) && yield(os.Getenv("CONDA_PREFIX")) &&
			yield(pytorchFolder(ctx)) && yield("/usr/local/libtorch") && yield("/opt/libtorch")
	}
}

func (s search) cached(cuda bool) string {
	folder := filepath.Join(s.cache, "libtorch-"+s.release.String())
	if cuda {
		return folder + "-cuda"
	}
	return folder
}

func pytorchFolder(ctx context.Context) string {
	// The path's first entry is the user's working folder, from which nothing is to be loaded.
	const script = `import sys; sys.path = [p for p in sys.path if p]; import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])`
	folder, _ := exec.CommandContext(ctx, "python3", "-c", script).Output()
	return strings.TrimSpace(string(folder))
}

func hasGPU(ctx context.Context) bool {
	if visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); set && cmp.Or(visible, "-1") == "-1" {
		return false
	}
	listed, err := exec.CommandContext(ctx, "nvidia-smi", "--list-gpus").Output()
	return err == nil && strings.HasPrefix(string(listed), "GPU ")
}
