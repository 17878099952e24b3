//go:build linux

package libtorch

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Shell scripts stand in for the helper, nvidia-smi and the package managers. release/test runs the real helper.
const (
	// The helper complains as the loader does where the libtorch has a file named "complaint".
	fakeHelper = `lib=${LD_LIBRARY_PATH%%:*}
		if [ -f "$lib/complaint" ]; then /bin/cat "$lib/complaint" >&2; exit 127; fi
		if [ "$1" = auto ] && [ -f "$lib/libtorch_cuda.so" ] && [ -z "$OLD_DRIVER" ]; then printf cuda; else printf cpu; fi`
	fakeGPU   = `echo "GPU 0: NVIDIA H100"`
	lastWord  = `for target; do :; done; `
	fakeConda = lastWord + `echo "conda $2" >>"$ROOT/calls"; /bin/cp -R "$ROOT/cpu" "$target"`
	fakePip   = lastWord + `case "$*" in
		-c*) echo "$ROOT/site-packages/torch";;
		*--version) ;;
		*--index-url*) echo "ERROR: no route" >&2; exit 1;;
		*) echo "pip $4" >>"$ROOT/calls"; /bin/mkdir "$target"; /bin/cp -R "$ROOT/cuda" "$target/torch";;
		esac`
	brokenConda = lastWord + `/bin/cp -R "$ROOT/cpu" "$target"; echo "connection reset" >&2; exit 1`
)

// machine has nothing installed until a test says so. Its helper was built for libtorch 9.1.
type machine struct {
	*testing.T
	root string
}

func newMachine(t *testing.T) machine {
	m := machine{t, filepath.Join(t.TempDir(), "a machine")}
	for _, name := range []string{"LIBTORCH", "CONDA_PREFIX", "LD_LIBRARY_PATH"} {
		t.Setenv(name, "")
	}
	t.Setenv("CUDA_VISIBLE_DEVICES", "0")
	t.Setenv("PATH", m.path("bin"))
	t.Setenv("ROOT", m.root)
	m.install(helperName, fakeHelper)
	m.libtorch("cpu", "9.1.2")
	m.libtorch("cuda", "9.1.2", "lib/libtorch_cuda.so")
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.root, name) }

func (m machine) write(name, content string) {
	require.NoError(m, os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	require.NoError(m, os.WriteFile(m.path(name), []byte(content), 0o755))
}

func (m machine) install(program, script string) { m.write("bin/"+program, "#!/bin/sh\n"+script+"\n") }

func (m machine) libtorch(folder, version string, more ...string) {
	m.write(folder+"/share/cmake/Torch/TorchConfigVersion.cmake", fmt.Sprintf("set(PACKAGE_VERSION %q)\n", version))
	for _, file := range append(more, "lib/libtorch_cpu.so") {
		m.write(folder+"/"+file, "")
	}
}

func (m machine) ready(ctx context.Context, device string) (h Helper, log string, err error) {
	var said strings.Builder
	h, err = ready(ctx, m.path("bin/"+helperName), device, search{release: Release{9, 1}, beside: m.path("beside"), cache: m.path("cache"), log: &said})
	return h, said.String(), err
}

// uses checks the folder and the device that a --device choice comes to, and returns the log.
func (m machine) uses(asked, folder, device string) string {
	m.Helper()
	h, log, err := m.ready(m.Context(), asked)
	require.NoError(m, err)
	assert.Equal(m, m.path(folder), h.build.Folder)
	assert.Equal(m, device, h.Device)
	return log
}

func (m machine) refuses(asked, why string) {
	m.Helper()
	_, _, err := m.ready(m.Context(), asked)
	assert.ErrorContains(m, err, why)
}

func (m machine) fetches() string {
	calls, _ := os.ReadFile(m.path("calls"))
	return string(calls)
}

func TestPlacesAreTriedInOrder(t *testing.T) {
	m := newMachine(t)
	m.install("python3", fakePip)
	t.Setenv("CONDA_PREFIX", m.path("environment"))
	for _, folder := range []string{"site-packages/torch", "environment", "cache/libtorch-9.1", "beside"} {
		m.libtorch(folder, "9.1.0")
		assert.Empty(t, m.uses("auto", folder, "cpu"))
	}
	t.Setenv("LIBTORCH", m.path("site-packages"))
	m.uses("auto", "site-packages/torch", "cpu")
	assert.Empty(t, m.fetches())
}

func TestAnUnsuitableLibtorchIsPassedOverAndOneIsFetchedOnce(t *testing.T) {
	m := newMachine(t)
	m.install("micromamba", fakeConda)
	m.install("python3", fakePip)
	m.libtorch("site-packages/torch", "9.10.0")
	m.libtorch("beside", "9.1.0", "lib/complaint")
	assert.Regexp(t, `beside holds a libtorch that does not start.*\n.*torch holds libtorch 9.10, but.*\nFetching libtorch 9.1 from conda-forge.* MB`,
		m.uses("auto", "cache/libtorch-9.1", "cpu"))
	assert.Empty(t, m.uses("auto", "cache/libtorch-9.1", "cpu"))
	assert.Contains(t, m.fetches(), "conda libtorch=9.1.*=cpu")
	assert.Equal(t, 1, strings.Count(m.fetches(), "\n"))
}

func TestAFailedFetchLeavesNothingToTrust(t *testing.T) {
	m := newMachine(t)
	m.refuses("auto", "takes micromamba, conda or pip")
	for script, said := range map[string]string{brokenConda: "connection reset\n", "echo done": "done\n"} {
		m.install("conda", script)
		m.refuses("auto", "libtorch-9.1.log has the details")
		details, _ := os.ReadFile(m.path("cache/libtorch-9.1.log"))
		assert.Equal(t, said, string(details))
		assert.NoDirExists(t, m.path("cache/libtorch-9.1"))
		assert.NoDirExists(t, m.path("cache/libtorch-9.1.drafts"))
	}
	m.install("python3", fakePip)
	assert.Regexp(t, `(?s)with conda.*PyTorch's index.*That failed.*from PyPI`, m.uses("cpu", "cache/libtorch-9.1/torch", "cpu"))
}

func TestAnInterruptedFetchStopsAndStartsAgain(t *testing.T) {
	m := newMachine(t)
	m.install("python3", fakePip)
	m.install("conda", lastWord+`/bin/cp -R "$ROOT/cpu" "$target"; echo >"$ROOT/calls"; exec /bin/sleep 60`)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		assert.Eventually(t, func() bool { return m.fetches() != "" }, 30*time.Second, 5*time.Millisecond)
		interrupt()
	}()
	_, _, err := m.ready(ctx, "auto")
	require.ErrorIs(t, err, context.Canceled)

	m.install("conda", fakeConda)
	assert.Contains(t, m.uses("auto", "cache/libtorch-9.1", "cpu"), "Fetching")
}

func TestRunsAtOnceShareOneFetch(t *testing.T) {
	m := newMachine(t)
	m.install("mamba", "/bin/sleep 0.2; "+fakeConda)
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() {
			_, _, err := m.ready(t.Context(), "auto")
			assert.NoError(t, err)
		})
	}
	runs.Wait()
	assert.Equal(t, 1, strings.Count(m.fetches(), "\n"))
}

func TestAGPUGetsACUDALibtorch(t *testing.T) {
	m := newMachine(t)
	m.libtorch("beside", "9.1.0")
	m.refuses("cuda", "needs an NVIDIA GPU that nvidia-smi lists")

	m.install("nvidia-smi", fakeGPU)
	assert.Contains(t, m.uses("auto", "beside", "cpu"), "without the GPU")
	m.refuses("cuda", "takes pip")

	m.install("python3", fakePip)
	m.uses("cpu", "beside", "cpu")
	assert.Empty(t, m.fetches())
	m.uses("auto", "cache/libtorch-9.1-cuda/torch", "cuda")
	m.uses("cuda", "cache/libtorch-9.1-cuda/torch", "cuda")

	t.Setenv("OLD_DRIVER", "1")
	assert.Contains(t, m.uses("auto", "cache/libtorch-9.1-cuda/torch", "cpu"), "newer driver")
	m.refuses("cuda", "Update the driver")
	assert.Equal(t, "pip torch==9.1.*\n", m.fetches())

	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	m.uses("auto", "beside", "cpu")
}

func TestAWrongLibtorchIsExplained(t *testing.T) {
	m := newMachine(t)
	m.libtorch("beside", "9.1.0")
	t.Setenv("LIBTORCH", m.path("named"))
	m.refuses("auto", "named holds no libtorch")
	m.libtorch("named", "9.2.0")
	m.refuses("auto", "holds libtorch 9.2, but this trainer was built for 9.1")
	m.libtorch("named", "9.1.0")
	m.refuses("cuda", "a libtorch with CUDA")
	for complaint, why := range map[string]string{
		"./t: /lib64/libc.so.6: version `GLIBC_2.34' not found (required by ./t)":                                    "needs glibc 2.34",
		"./t: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by ./t)":                           "newer libstdc++",
		"./t: error while loading shared libraries: libc10.so: cannot open shared object file: No such file or dire": "lacks libc10.so",
		"./t: error while loading shared libraries: /a/lib/libc10.so: file too short":                                "damaged libc10.so",
		"./t: symbol lookup error: /a/trainer-torch: undefined symbol: _ZN2at3addEv":                                 "other settings than trainer-torch",
	} {
		m.write("named/lib/complaint", complaint)
		m.refuses("auto", why)
	}
}

func TestADamagedCacheIsNamed(t *testing.T) {
	m := newMachine(t)
	m.install("conda", fakeConda)
	m.libtorch("cache/libtorch-9.1", "9.1.0", "lib/complaint")
	m.refuses("auto", "delete it to have it fetched again")
	assert.Empty(t, m.fetches())
}

func TestCompilingTakesAnyRecentReleaseWithHeaders(t *testing.T) {
	m := newMachine(t)
	t.Setenv("LIBTORCH", m.path("named"))
	find := func(version string, files ...string) error {
		m.libtorch("named", version, files...)
		_, err := ForCompiling(t.Context(), m.path("cache"), io.Discard)
		return err
	}
	assert.ErrorContains(t, find("2.9.1"), "2.11 or later")
	assert.ErrorContains(t, find("2.11.0"), "include/")
	assert.NoError(t, find("3.0.0", "include/torch/csrc/api/include/torch/torch.h"))
}
