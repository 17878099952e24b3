package libtorch

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const (
	helperName = "trainer-torch"
	// versionSection is where scripts/gotch_compat.h leaves the version that the helper was compiled for.
	versionSection = ".libtorch_version"
)

// Helper is the program that trains, with a libtorch that it has been seen to start with.
type Helper struct {
	Device  string // cpu or cuda
	program string
	build   Build
}

// FindHelper readies the helper that is installed beside this program, for a --device choice.
func FindHelper(ctx context.Context, device string, log io.Writer) (Helper, error) {
	const instead = "`trainer adapt` fits a model to your rows on any machine, and every other command works here too"
	if runtime.GOOS != "linux" {
		return Helper{}, errors.New("training needs Linux on x86-64, such as WSL 2 on Windows, with Shiwake's archive for Linux. " + instead)
	}
	self, err := os.Executable()
	if err != nil {
		return Helper{}, err
	}
	program := filepath.Join(filepath.Dir(self), helperName)
	if !exists(program) {
		return Helper{}, fmt.Errorf("training needs %s beside %s. The archive for Linux on x86-64 has both, and `make install` builds both. %s", helperName, self, instead)
	}
	release, err := compiledFor(program)
	if err != nil {
		return Helper{}, fmt.Errorf("%s is damaged or from another version (%w). Install Shiwake again", program, err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Helper{}, fmt.Errorf("there is no cache to look for libtorch in: %w", err)
	}
	return ready(ctx, program, device, search{
		release: release, beside: filepath.Join(filepath.Dir(self), "libtorch"), cache: filepath.Join(cache, "shiwake"), log: log,
	})
}

func compiledFor(program string) (Release, error) {
	file, err := elf.Open(program)
	if err != nil {
		return Release{}, err
	}
	defer file.Close()
	section := file.Section(versionSection)
	if section == nil {
		return Release{}, errors.New("it names no libtorch")
	}
	version, err := section.Data()
	if err != nil {
		return Release{}, err
	}
	return parseRelease(version)
}

func ready(ctx context.Context, program, device string, s search) (h Helper, err error) {
	s.suits = func(b Build) (err error) {
		if b.Release != s.release {
			return fmt.Errorf("holds libtorch %v, but this trainer was built for %v", b.Release, s.release)
		}
		h = Helper{program: program, build: b}
		h.Device, err = h.probe(ctx, device)
		return err
	}
	if _, err := s.find(ctx, device); err != nil {
		return Helper{}, err
	}
	switch {
	case device == "cuda" && !h.build.CUDA:
		return Helper{}, fmt.Errorf("--device cuda needs an NVIDIA GPU and a libtorch with CUDA, which %s is not. Unset LIBTORCH, or use --device cpu", h.build.Folder)
	case device == "cuda" && h.Device != "cuda":
		return Helper{}, fmt.Errorf("--device cuda needs an NVIDIA GPU, and the libtorch in %s can use none here. Update the driver, or use --device cpu", h.build.Folder)
	case device == "auto" && h.Device != "cuda" && h.build.CUDA && hasGPU(ctx):
		fmt.Fprintf(s.log, "The libtorch in %s cannot use the GPU. Its CUDA may need a newer driver.\n", h.build.Folder)
	}
	return h, nil
}

// Command returns the command that starts the helper.
func (h Helper) Command(ctx context.Context, args ...string) *exec.Cmd {
	path := filepath.Join(h.build.Folder, "lib")
	if rest := os.Getenv("LD_LIBRARY_PATH"); rest != "" { // an empty entry would mean the working folder
		path += ":" + rest
	}
	command := exec.CommandContext(ctx, h.program, args...)
	// Idle OpenMP threads would spin for 200 ms, on the cores that the engine needs for frozen layers.
	command.Env = append(os.Environ(), "LD_LIBRARY_PATH="+path, "KMP_BLOCKTIME=2")
	return command
}

// probe asks the helper which device it would use. It binds every symbol as it starts, so a
// libtorch that passes cannot turn out to lack one in the middle of a run.
func (h Helper) probe(ctx context.Context, device string) (string, error) {
	if device == "cuda" {
		device = "auto" // so that only a failure to start is an error
	}
	answer, err := h.Command(ctx, device).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", errors.New("holds a libtorch that " + explain(exit))
	} else if err != nil {
		return "", fmt.Errorf("is of no use, since %s cannot run here: it needs glibc and leave to execute (%w)", helperName, err)
	}
	return string(answer), nil
}

// explain puts the dynamic loader's complaint into words.
func explain(exit *exec.ExitError) string {
	for _, known := range [][2]string{
		{`version .GLIBC_([\d.]+)' not found`, "cannot run here: training needs glibc %s, which is newer than this system's"},
		{`version .((?:GLIBCXX|CXXABI)_[\d.]+)' not found`, "needs a newer libstdc++ than this system's (%s)"},
		{`([^\s/]+): cannot open shared object`, "lacks %s"},
		{`([^\s/]+): (?:file too short|invalid ELF header|wrong ELF class)`, "has a damaged %s"},
		{`([^\s/]+): undefined symbol`, "was built with other settings than %s expects"},
	} {
		if match := regexp.MustCompile(known[0]).FindSubmatch(exit.Stderr); match != nil {
			return fmt.Sprintf(known[1], match[1])
		}
	}
	said, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
	return fmt.Sprintf("does not start (%s)", strings.TrimSuffix(exit.Error()+": "+said, ": "))
}
