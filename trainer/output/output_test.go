package output_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/trainer/output"
)

func earlierFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "model")
	require.NoError(t, os.WriteFile(path, []byte("earlier"), output.Private))
	return path
}

func requireHolds(t *testing.T, path, content string) {
	t.Helper()
	found, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, string(found))
}

func requireAlone(t *testing.T, path string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	require.Len(t, entries, 1)
}

func TestAWriteThatFailsMidwayLeavesTheEarlierFile(t *testing.T) {
	path, broken := earlierFile(t), errors.New("broken")
	require.ErrorIs(t, output.Write(path, output.Shared, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		require.NoError(t, err)
		requireHolds(t, path, "earlier") // as a kill would leave it
		return broken
	}), broken)
	requireHolds(t, path, "earlier")
	requireAlone(t, path)
}

func TestAWriteKeepsThePermissionsAndClearsAKilledRunsDraft(t *testing.T) {
	path := earlierFile(t)
	before, err := os.Stat(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), ".model.draft-ABCDEFGH"), nil, output.Private))
	require.NoError(t, output.WriteBytes(path, []byte("later")))
	requireHolds(t, path, "later")
	requireAlone(t, path)
	after, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, before.Mode(), after.Mode())
}

func TestCheck(t *testing.T) {
	path := earlierFile(t)
	require.NoError(t, output.Check("--out", path, "", "missing"))
	requireAlone(t, path)
	require.ErrorContains(t, output.Check("--out", filepath.Dir(path)), "is not a file")
	require.ErrorContains(t, output.Check("--out", filepath.Join(path, "below")), "cannot be written")
	require.NoError(t, os.Link(path, path+"2"))
	require.ErrorContains(t, output.Check("--out", path, path+"2"), "also an input")
}
