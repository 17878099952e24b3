package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"shiwake/shared/kernel/internal/spec"
)

func runNEON(kernel spec.Kernel, args unsafe.Pointer)

func vectorSets() []*Set {
	if !cpu.ARM64.HasASIMDDP {
		return nil
	}
	return []*Set{{spec.NEON, runNEON}}
}
