package symbolic

import (
	"slices"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

var hardwareRegisters = names{
	{1, "HW_REG_WAVE_MODE", gfx12},
	{1, "HW_REG_MODE", allGPUs},
	{2, "HW_REG_WAVE_STATUS", gfx12},
	{2, "HW_REG_STATUS", allGPUs},
	{3, "HW_REG_TRAPSTS", beforeGFX11 | gfx11},
	{4, "HW_REG_HW_ID", gfx6to7 | gfx8 | gfx9},
	{4, "HW_REG_WAVE_STATE_PRIV", gfx12},
	{4, "HW_REG_STATE_PRIV", gfx12},
	{5, "HW_REG_WAVE_GPR_ALLOC", gfx12},
	{5, "HW_REG_GPR_ALLOC", allGPUs},
	{6, "HW_REG_WAVE_LDS_ALLOC", gfx12},
	{6, "HW_REG_LDS_ALLOC", allGPUs},
	{7, "HW_REG_IB_STS", allGPUs},
	{10, "HW_REG_PERF_SNAPSHOT_DATA", gfx12},
	{11, "HW_REG_PERF_SNAPSHOT_PC_LO", gfx12},
	{12, "HW_REG_PERF_SNAPSHOT_PC_HI", gfx12},
	{15, "HW_REG_SH_MEM_BASES", gfx9 | gfx10 | gfx11},
	{15, "HW_REG_PERF_SNAPSHOT_DATA1", gfx12},
	{16, "HW_REG_TBA_LO", gfx9 | gfx10},
	{16, "HW_REG_PERF_SNAPSHOT_DATA2", gfx12},
	{17, "HW_REG_TBA_HI", gfx9 | gfx10},
	{17, "HW_REG_WAVE_EXCP_FLAG_PRIV", gfx12},
	{17, "HW_REG_EXCP_FLAG_PRIV", gfx12},
	{18, "HW_REG_TMA_LO", gfx9 | gfx10},
	{18, "HW_REG_PERF_SNAPSHOT_PC_LO", gfx11},
	{18, "HW_REG_WAVE_EXCP_FLAG_USER", gfx12},
	{18, "HW_REG_EXCP_FLAG_USER", gfx12},
	{19, "HW_REG_TMA_HI", gfx9 | gfx10},
	{19, "HW_REG_PERF_SNAPSHOT_PC_HI", gfx11},
	{19, "HW_REG_WAVE_TRAP_CTRL", gfx12},
	{19, "HW_REG_TRAP_CTRL", gfx12},
	{20, "HW_REG_XCC_ID", gfx94},
	{20, "HW_REG_FLAT_SCR_LO", gfx10 | gfx11},
	{20, "HW_REG_WAVE_SCRATCH_BASE_LO", gfx12},
	{20, "HW_REG_SCRATCH_BASE_LO", gfx12},
	{21, "HW_REG_SQ_PERF_SNAPSHOT_DATA", gfx94},
	{21, "HW_REG_FLAT_SCR_HI", gfx10 | gfx11},
	{21, "HW_REG_WAVE_SCRATCH_BASE_HI", gfx12},
	{21, "HW_REG_SCRATCH_BASE_HI", gfx12},
	{22, "HW_REG_SQ_PERF_SNAPSHOT_DATA1", gfx94},
	{22, "HW_REG_XNACK_MASK", gfx101},
	{23, "HW_REG_SQ_PERF_SNAPSHOT_PC_LO", gfx94},
	{23, "HW_REG_WAVE_HW_ID1", gfx12},
	{23, "HW_REG_HW_ID1", gfx10 | sinceGFX11},
	{23, "HW_REG_HW_ID", gfx10},
	{24, "HW_REG_SQ_PERF_SNAPSHOT_PC_HI", gfx94},
	{24, "HW_REG_WAVE_HW_ID2", gfx12},
	{24, "HW_REG_HW_ID2", gfx10 | sinceGFX11},
	{25, "HW_REG_POPS_PACKER", gfx10},
	{26, "HW_REG_WAVE_SCHED_MODE", gfx12},
	{27, "HW_REG_PERF_SNAPSHOT_DATA", gfx11},
	{28, "HW_REG_IB_STS2", gfx125},
	{29, "HW_REG_SHADER_CYCLES", gfx103 | gfx11},
	{29, "HW_REG_SHADER_CYCLES_LO", gfx12},
	{30, "HW_REG_SHADER_CYCLES_HI", gfx12},
	{31, "HW_REG_WAVE_DVGPR_ALLOC_LO", gfx12},
	{31, "HW_REG_DVGPR_ALLOC_LO", gfx12},
	{32, "HW_REG_WAVE_DVGPR_ALLOC_HI", gfx12},
	{32, "HW_REG_DVGPR_ALLOC_HI", gfx12},
	{33, "HW_REG_XNACK_STATE_PRIV", gfx125},
	{34, "HW_REG_XNACK_MASK", gfx125},
}

// The fields of hwreg. The size is stored less one.
var hwregID, hwregOffset, hwregSize = field{0, 6}, field{6, 5}, field{11, 5}

const wholeRegister = 32

// ParseHwreg reads hwreg(NAME), hwreg(NAME, OFFSET, SIZE), {id: 1, offset: 0, size: 32} or a number.
func ParseHwreg(p *syntax.Parser, t *target.Target) (n int64, ok bool) {
	id, offset, size := argument{}, argument{}, argument{value: wholeRegister}
	switch {
	case p.Accept(syntax.LCurly):
		ok = parseStructure(p, []string{"id", "offset", "size"}, &id, &offset, &size)
	case acceptCall(p, "hwreg"):
		ok = id.parse(p, t, hardwareRegisters, "a register name") && (p.Accept(syntax.RParen) ||
			p.Expect(syntax.Comma, noCommaOrClosing) && offset.parse(p, t, nil, "") &&
				p.Expect(syntax.Comma, noComma) && size.parse(p, t, nil, "") && p.Expect(syntax.RParen, noClosingParen))
	default:
		return plain16(p, "a hwreg macro, structured immediate", not16Bits)
	}
	switch {
	case !ok:
		return 0, false
	case id.named && id.value == unsupported:
		return 0, p.FailAt(id.pos, "invalid hardware register: not supported on this GPU")
	case !hwregID.holds(id.value):
		return 0, p.FailAt(id.pos, "invalid hardware register: only 6-bit values are legal")
	case !hwregOffset.holds(offset.value):
		return 0, p.FailAt(offset.pos, "invalid bit offset: only 5-bit values are legal")
	case !hwregSize.holds(size.value - 1):
		return 0, p.FailAt(size.pos, "invalid bitfield width: only values from 1 to 32 are legal")
	}
	return hwregID.put(0, id.value) | hwregOffset.put(0, offset.value) | hwregSize.put(0, size.value-1), true
}

// parseStructure reads KEY: VALUE pairs in any order, up to the closing brace.
func parseStructure(p *syntax.Parser, keys []string, values ...*argument) bool {
	for first := true; !p.Accept(syntax.RCurly); first = false {
		if !first && !p.Expect(syntax.Comma, "comma or closing brace expected") {
			return false
		}
		key := p.Tok
		if !p.Expect(syntax.Identifier, "field name expected") || !p.Expect(syntax.Colon, "colon expected") {
			return false
		}
		switch i := slices.Index(keys, key.Text); {
		case i < 0:
			return p.FailAt(key.Pos, "unknown field")
		case values[i].written:
			return p.FailAt(key.Pos, "duplicate field")
		case !values[i].parse(p, nil, nil, ""):
			return false
		}
	}
	return true
}

// AppendHwreg appends hwreg(…), without the offset and size if they cover the whole register.
func AppendHwreg(dst []byte, t *target.Target, n int64) []byte {
	dst = append(dst, "hwreg("...)
	if text := hardwareRegisters.text(t, hwregID.get(n)); text != "" {
		dst = append(dst, text...)
	} else {
		dst = appendNumbers(dst, "", hwregID.get(n))
	}
	if offset, size := hwregOffset.get(n), hwregSize.get(n)+1; offset != 0 || size != wholeRegister {
		dst = appendNumbers(dst, ", ", offset, size)
	}
	return append(dst, ')')
}
