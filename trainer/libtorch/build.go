// Package libtorch finds or fetches PyTorch's C++ library, for the build and for `trainer train`
// alike, and starts the helper program that links it.
package libtorch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// Release is a major and a minor version. PyTorch keeps its C++ interface only within one.
type Release struct{ Major, Minor int }

var (
	oldest    = Release{2, 11} // that gotch compiles against with scripts/gotch_compat.h
	preferred = Release{2, 14} // what a build fetches
)

func (r Release) String() string { return fmt.Sprintf("%d.%d", r.Major, r.Minor) }

func (r Release) before(other Release) bool {
	return r.Major < other.Major || r.Major == other.Major && r.Minor < other.Minor
}

func parseRelease(version []byte) (r Release, err error) {
	_, err = fmt.Sscanf(string(version), "%d.%d", &r.Major, &r.Minor)
	return r, err
}

// Build is one libtorch on this machine.
type Build struct {
	Folder  string // holds lib/ and share/
	Release Release
	CUDA    bool
	headers bool
}

var errAbsent = errors.New("holds no libtorch")

// open recognises a libtorch in a folder: PyTorch's zip, a conda environment, the torch package,
// or a folder that pip installed that package into.
func open(folder string) (Build, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return Build{}, err
	}
	has := func(path string) bool { return exists(filepath.Join(folder, path)) }
	if has("torch/lib") {
		folder = filepath.Join(folder, "torch")
	}
	if !has("lib/libtorch_cpu.so") {
		return Build{}, errAbsent
	}
	config, _ := os.ReadFile(filepath.Join(folder, "share/cmake/Torch/TorchConfigVersion.cmake"))
	version := regexp.MustCompile(`set\(PACKAGE_VERSION "(\d+\.\d+)`).FindSubmatch(config)
	if version == nil {
		return Build{}, errors.New("holds a libtorch without the share/ folder that gives its version")
	}
	release, err := parseRelease(version[1])
	return Build{folder, release, has("lib/libtorch_cuda.so"), has("include/torch/csrc/api/include/torch/torch.h")}, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
