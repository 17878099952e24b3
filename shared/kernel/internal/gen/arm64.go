package main

import (
	"fmt"

	"shiwake/shared/kernel/internal/spec"
)

// arm64 is the back end for NEON with the dot product extension.
type arm64 struct{}

func arm64For(target) machine { return arm64{} }

// Registers that the allocator leaves alone.
const (
	arm64Constants = "R15"
	arm64Address   = "R14"
	arm64Spare     = "V31"
)

var arm64Mnemonics = map[op]string{
	opAdd: "VFADD", opSub: "VFSUB", opMul: "VFMUL", opDiv: "VFDIV", opMin: "VFMINNM", opMax: "VFMAXNM",
	opSqrt: "VFSQRT", opToFloat: "VSCVTF", opAnd: "VAND", opXor: "VEOR", opAdd32: "VADD", opSub32: "VSUB",
}

func (arm64) registers() (scalars, vectors int) { return 14, 31 }

func (arm64) name(r *register) string {
	switch {
	case r == nil:
		return ""
	case r.vector:
		return fmt.Sprint("V", r.number)
	}
	return fmt.Sprint("R", r.number)
}

func (arm64) enter(s *assembly) {
	s.line("MOVW", "kernel+0(FP)", "R1")
	s.line("MOVD", "args+8(FP)", "R0")
	s.line("MOVD", "$constants<>(SB)", arm64Constants)
}

func (arm64) branchTo(s *assembly, kernel spec.Kernel, label string) {
	s.line("CMP", immediate(int(kernel)), "R1")
	s.line("BEQ", label)
}

func (arm64) leave(s *assembly) { s.line("RET") }

func (m arm64) translate(s *assembly, in instruction) {
	dst, a, b := m.name(in.dst), m.name(in.a), m.name(in.b)
	address := fmt.Sprintf("%d(%s)", in.imm, a)
	splat := func(base string, offset int) {
		s.line("ADD", immediate(offset), base, arm64Address)
		s.line("VLD1R", "("+arm64Address+")", "["+dst+".S4]")
	}
	switch in.op {
	case opArgument:
		s.line("MOVD", address, dst)
	case opOffset:
		s.line("ADD", immediate(in.imm), a, dst)
	case opAddScalar:
		s.line("ADD", b, a, dst)
	case opNumber:
		s.line("MOVD", immediate(in.imm), dst)
	case opLoop:
		s.line("CMP", immediate(in.imm), a)
		s.openLoop("BLT")
	case opEnd:
		s.line("SUB", immediate(in.imm), a)
		s.line("CMP", immediate(in.imm), a)
		s.closeLoop("BGE")
	case opLoad:
		s.line("FMOVQ", address, fmt.Sprint("F", in.dst.number))
	case opSplat:
		splat(a, in.imm)
	case opStore:
		s.line("FMOVQ", fmt.Sprint("F", in.b.number), address)
	case opStoreShorts:
		s.line("VXTN", b+".S4", b+".H4")
		s.line("FMOVD", fmt.Sprint("F", in.b.number), address)
	case opPrefetch:
		s.line("PRFM", address, "PLDL1KEEP")
	case opConstant:
		splat(arm64Constants, s.constant(in.imm))
	case opShiftLeft:
		s.line("VSHL", immediate(in.imm), a+".S4", dst+".S4")
	case opSqrt, opToFloat:
		s.line(arm64Mnemonics[in.op], a+".S4", dst+".S4")
	case opAnd, opXor:
		s.line(arm64Mnemonics[in.op], b+".B16", a+".B16", dst+".B16")
	case opDotShorts:
		s.line("VSMULL", b+".H4", a+".H4", arm64Spare+".S4")
		s.line("VSMULL2", b+".H8", a+".H8", dst+".S4")
		s.line("VADDP", dst+".S4", arm64Spare+".S4", dst+".S4")
	case opAddDotQuads: // Go's assembler has no SDOT.
		word := 0x4e809400 | in.a.number<<16 | in.b.number<<5 | in.dst.number
		s.line(fmt.Sprintf("WORD $%#x // SDOT %s.4S, %s.16B, %s.16B", word, dst, b, a))
	case opAddDotLane:
		word := 0x4f80e000 | in.imm&1<<21 | in.imm>>1<<11 | in.a.number<<16 | in.b.number<<5 | in.dst.number
		s.line(fmt.Sprintf("WORD $%#x // SDOT %s.4S, %s.16B, %s.4B[%d]", word, dst, b, a, in.imm))
	default:
		s.line(lookUp(arm64Mnemonics, in.op), b+".S4", a+".S4", dst+".S4")
	}
}
