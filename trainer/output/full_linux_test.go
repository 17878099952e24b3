package output_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/trainer/output"
)

// A limit on the size of files makes the system fail a write part of the way through, as a full disk does.
func TestAFullDiskLeavesTheEarlierFile(t *testing.T) {
	path := earlierFile(t)
	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := output.WriteBytes(path, make([]byte, 2<<20))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	require.EqualError(t, err, "cannot write "+path+": file too large")
	requireHolds(t, path, "earlier")
	requireAlone(t, path)
}
