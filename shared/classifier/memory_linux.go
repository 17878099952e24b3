package classifier

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// modelMemory is an empty buffer of at least this capacity, on huge pages where Linux grants them.
// Faulting in small pages would take longer than the rest of loading.
func modelMemory(size int) []byte {
	if size < hugePage {
		return make([]byte, 0, size)
	}
	size = (size + hugePage - 1) &^ (hugePage - 1)
	memory := make([]byte, size+hugePage)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:][:size]
	// Both are only hints. The second has another core clear the later pages while the first are filled.
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE)
	go func() { _ = unix.Madvise(memory[size/4&^(hugePage-1):], unix.MADV_POPULATE_WRITE) }()
	return memory[:0]
}
