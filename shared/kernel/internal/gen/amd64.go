package main

import (
	"fmt"

	"shiwake/shared/kernel/internal/spec"
)

// amd64 is the back end for AVX2 and, with wider registers, for AVX-512.
type amd64 struct{ wide bool }

func amd64For(t target) machine { return amd64{wide: t.Vector() == 64} }

var amd64Scalars = [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}

var amd64Mnemonics = map[op]string{
	opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMin: "VMINPS", opMax: "VMAXPS",
	opSqrt: "VSQRTPS", opToFloat: "VCVTDQ2PS", opAnd: "VANDPS", opXor: "VXORPS",
	opAdd32: "VPADDD", opSub32: "VPSUBD", opAdd16: "VPADDW", opSub16: "VPSUBW",
	opDotPairs: "VPMADDUBSW", opDotShorts: "VPMADDWD", opAddDotShorts: "VPDPWSSD", opAddDotQuads: "VPDPBUSD",
}

func (m amd64) registers() (scalars, vectors int) {
	if m.wide {
		return len(amd64Scalars), 32
	}
	return len(amd64Scalars), 16
}

func (m amd64) name(r *register) string {
	switch {
	case r == nil:
		return ""
	case !r.vector:
		return amd64Scalars[r.number]
	case m.wide:
		return fmt.Sprint("Z", r.number)
	}
	return fmt.Sprint("Y", r.number)
}

func (amd64) enter(s *assembly) {
	s.line("MOVL", "kernel+0(FP)", "BX")
	s.line("MOVQ", "args+8(FP)", "AX")
}

func (amd64) branchTo(s *assembly, kernel spec.Kernel, label string) {
	s.line("CMPL", "BX", immediate(int(kernel)))
	s.line("JEQ", label)
}

func (amd64) leave(s *assembly) {
	s.line("VZEROUPPER")
	s.line("RET")
}

func (m amd64) translate(s *assembly, in instruction) {
	dst, a, b := m.name(in.dst), m.name(in.a), m.name(in.b)
	address := fmt.Sprintf("%d(%s)", in.imm, a)
	switch in.op {
	case opArgument:
		s.line("MOVQ", address, dst)
	case opOffset:
		s.line("LEAQ", address, dst)
	case opAddScalar:
		s.line("LEAQ", fmt.Sprintf("(%s)(%s*1)", a, b), dst)
	case opNumber:
		s.line("MOVQ", immediate(in.imm), dst)
	case opLoop:
		s.line("CMPQ", a, immediate(in.imm))
		s.openLoop("JLT")
	case opEnd:
		s.line("SUBQ", immediate(in.imm), a)
		s.line("CMPQ", a, immediate(in.imm))
		s.closeLoop("JGE")
	case opLoad:
		s.line("VMOVUPS", address, dst)
	case opSplat:
		s.line("VBROADCASTSS", address, dst)
	case opStore:
		s.line("VMOVUPS", b, address)
	case opStoreShorts:
		if m.wide {
			s.line("VPMOVDW", b, address)
			break
		}
		s.line("VPACKSSDW", b, b, b)
		s.line("VPERMQ", "$8", b, b)
		s.line("VMOVUPS", fmt.Sprint("X", in.b.number), address)
	case opPrefetch:
		s.line("PREFETCHT0", address)
	case opConstant:
		s.line("VBROADCASTSS", fmt.Sprintf("constants<>+%d(SB)", s.constant(in.imm)), dst)
	case opShiftLeft:
		s.line("VPSLLD", immediate(in.imm), a, dst)
	case opSqrt, opToFloat:
		s.line(amd64Mnemonics[in.op], a, dst)
	default:
		s.line(lookUp(amd64Mnemonics, in.op), b, a, dst)
	}
}
