//go:build !linux

package classifier

func modelMemory(size int) []byte { return make([]byte, 0, size) }
