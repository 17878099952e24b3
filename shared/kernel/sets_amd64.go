package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"shiwake/shared/kernel/internal/spec"
)

func runAVX2(kernel spec.Kernel, args unsafe.Pointer)

func runAVX512(kernel spec.Kernel, args unsafe.Pointer)

func vectorSets() (sets []*Set) {
	if !cpu.X86.HasAVX2 {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VNNI {
		sets = append(sets, &Set{spec.AVX512VNNI, runAVX512})
	}
	return append(sets, &Set{spec.AVX2, runAVX2})
}
