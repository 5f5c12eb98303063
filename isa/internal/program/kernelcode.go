package program

import (
	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// storage is how amd_kernel_code_t, the kernel header that came before descriptors, holds a field.
type storage uint8

const (
	inNumber storage = iota // an integer of the field's width
	inExpression
	inRsrc1
	inRsrc2
)

type headerField struct {
	name, alias  string
	storage      storage
	shift, width uint8
}

// headerFields is in the order of the listing.
var headerFields = [...]headerField{
	{"amd_code_version_major", "kernel_code_version_major", inNumber, 0, 32},
	{"amd_code_version_minor", "kernel_code_version_minor", inNumber, 0, 32},
	{"amd_machine_kind", "machine_kind", inNumber, 0, 16},
	{"amd_machine_version_major", "machine_version_major", inNumber, 0, 16},
	{"amd_machine_version_minor", "machine_version_minor", inNumber, 0, 16},
	{"amd_machine_version_stepping", "machine_version_stepping", inNumber, 0, 16},
	{"kernel_code_entry_byte_offset", "", inNumber, 0, 32},
	{"kernel_code_prefetch_byte_size", "", inNumber, 0, 32},
	{"granulated_workitem_vgpr_count", "compute_pgm_rsrc1_vgprs", inRsrc1, 0, 6},
	{"granulated_wavefront_sgpr_count", "compute_pgm_rsrc1_sgprs", inRsrc1, 6, 4},
	{"priority", "compute_pgm_rsrc1_priority", inRsrc1, 10, 2},
	{"float_mode", "compute_pgm_rsrc1_float_mode", inRsrc1, 12, 8},
	{"priv", "compute_pgm_rsrc1_priv", inRsrc1, 20, 1},
	{"enable_dx10_clamp", "compute_pgm_rsrc1_dx10_clamp", inRsrc1, 21, 1},
	{"debug_mode", "compute_pgm_rsrc1_debug_mode", inRsrc1, 22, 1},
	{"enable_ieee_mode", "compute_pgm_rsrc1_ieee_mode", inRsrc1, 23, 1},
	{"enable_wgp_mode", "compute_pgm_rsrc1_wgp_mode", inRsrc1, 29, 1},
	{"enable_mem_ordered", "compute_pgm_rsrc1_mem_ordered", inRsrc1, 30, 1},
	{"enable_fwd_progress", "compute_pgm_rsrc1_fwd_progress", inRsrc1, 31, 1},
	{"enable_sgpr_private_segment_wave_byte_offset", "compute_pgm_rsrc2_scratch_en", inRsrc2, 0, 1},
	{"user_sgpr_count", "compute_pgm_rsrc2_user_sgpr", inRsrc2, 1, 5},
	{"enable_trap_handler", "compute_pgm_rsrc2_trap_handler", inRsrc2, 6, 1},
	{"enable_sgpr_workgroup_id_x", "compute_pgm_rsrc2_tgid_x_en", inRsrc2, 7, 1},
	{"enable_sgpr_workgroup_id_y", "compute_pgm_rsrc2_tgid_y_en", inRsrc2, 8, 1},
	{"enable_sgpr_workgroup_id_z", "compute_pgm_rsrc2_tgid_z_en", inRsrc2, 9, 1},
	{"enable_sgpr_workgroup_info", "compute_pgm_rsrc2_tg_size_en", inRsrc2, 10, 1},
	{"enable_vgpr_workitem_id", "compute_pgm_rsrc2_tidig_comp_cnt", inRsrc2, 11, 2},
	{"enable_exception_msb", "compute_pgm_rsrc2_excp_en_msb", inRsrc2, 13, 2},
	{"granulated_lds_size", "compute_pgm_rsrc2_lds_size", inRsrc2, 15, 9},
	{"enable_exception", "compute_pgm_rsrc2_excp_en", inRsrc2, 24, 7},
	{"enable_sgpr_private_segment_buffer", "", inNumber, 0, 1},
	{"enable_sgpr_dispatch_ptr", "", inNumber, 0, 1},
	{"enable_sgpr_queue_ptr", "", inNumber, 0, 1},
	{"enable_sgpr_kernarg_segment_ptr", "", inNumber, 0, 1},
	{"enable_sgpr_dispatch_id", "", inNumber, 0, 1},
	{"enable_sgpr_flat_scratch_init", "", inNumber, 0, 1},
	{"enable_sgpr_private_segment_size", "", inNumber, 0, 1},
	{"enable_sgpr_grid_workgroup_count_x", "", inNumber, 0, 1},
	{"enable_sgpr_grid_workgroup_count_y", "", inNumber, 0, 1},
	{"enable_sgpr_grid_workgroup_count_z", "", inNumber, 0, 1},
	{"enable_wavefront_size32", "", inNumber, 0, 1},
	{"enable_ordered_append_gds", "", inNumber, 0, 1},
	{"private_element_size", "", inNumber, 0, 2},
	{"is_ptr64", "", inNumber, 0, 1},
	{"is_dynamic_callstack", "", inExpression, 0, 0},
	{"is_debug_enabled", "", inNumber, 0, 1},
	{"is_xnack_enabled", "", inNumber, 0, 1},
	{"workitem_private_segment_byte_size", "", inExpression, 0, 0},
	{"workgroup_group_segment_byte_size", "", inNumber, 0, 32},
	{"gds_segment_byte_size", "", inNumber, 0, 32},
	{"kernarg_segment_byte_size", "", inNumber, 0, 32},
	{"workgroup_fbarrier_count", "", inNumber, 0, 32},
	{"wavefront_sgpr_count", "", inExpression, 0, 0},
	{"workitem_vgpr_count", "", inExpression, 0, 0},
	{"reserved_vgpr_first", "", inNumber, 0, 16},
	{"reserved_vgpr_count", "", inNumber, 0, 16},
	{"reserved_sgpr_first", "", inNumber, 0, 16},
	{"reserved_sgpr_count", "", inNumber, 0, 16},
	{"debug_wavefront_private_segment_offset_sgpr", "", inNumber, 0, 16},
	{"debug_private_segment_buffer_sgpr", "", inNumber, 0, 16},
	{"kernarg_segment_alignment", "", inNumber, 0, 8},
	{"group_segment_alignment", "", inNumber, 0, 8},
	{"private_segment_alignment", "", inNumber, 0, 8},
	{"wavefront_size", "", inNumber, 0, 8},
	{"call_convention", "", inNumber, 0, 32},
	{"runtime_loader_kernel_symbol", "", inNumber, 0, 32},
}

// findHeaderField returns the field of that name, or nil.
func findHeaderField(name string) *headerField {
	for i := range headerFields {
		if f := &headerFields[i]; f.name == name || f.alias == name {
			return f
		}
	}
	return nil
}

type header struct {
	values map[*headerField]syntax.Expr
	rsrc   [2]syntax.Expr
}

func newHeader(t *target.Target) *header {
	h := &header{values: map[*headerField]syntax.Expr{}}
	preset := func(name string, v int) { h.set(findHeaderField(name), number(int64(v))) }
	preset("amd_code_version_major", 1)
	preset("amd_code_version_minor", 2)
	preset("amd_machine_kind", 1)
	preset("amd_machine_version_major", t.GPU.Major)
	preset("amd_machine_version_minor", t.GPU.Minor)
	preset("amd_machine_version_stepping", t.GPU.Stepping)
	preset("kernel_code_entry_byte_offset", 256)
	preset("kernarg_segment_alignment", 4)
	preset("group_segment_alignment", 4)
	preset("private_segment_alignment", 4)
	preset("wavefront_size", 6)
	preset("call_convention", -1)
	if t.GPU.Major < 10 {
		return h
	}
	if t.Wave32() {
		preset("wavefront_size", 5)
		preset("enable_wavefront_size32", 1)
	}
	const wgpMode, memOrdered, forwardProgress = 1 << 29, 1 << 30, 1 << 31
	if h.rsrc[0] = number(wgpMode | memOrdered | forwardProgress); t.Has(target.Cumode) {
		h.rsrc[0] = number(memOrdered | forwardProgress)
	}
	h.rsrc[1] = number(1<<32 - 1) // llvm-mc extends the sign of the first word into the second
	return h
}

func (h *header) set(f *headerField, value syntax.Expr) {
	switch f.storage {
	case inNumber:
		v, _ := value.Absolute()
		h.values[f] = number(int64(int32(v & (1<<f.width - 1))))
	case inExpression:
		h.values[f] = value
	default:
		if value = syntax.Binary(syntax.And, value, mask(0, f.width)); f.shift != 0 {
			value = syntax.Binary(syntax.Shl, value, number(int64(f.shift)))
		}
		word, others := &h.rsrc[f.storage-inRsrc1], ^uint32((1<<f.width-1)<<f.shift)
		*word = syntax.Binary(syntax.Or, syntax.Binary(syntax.And, *word, number(int64(others))), value)
	}
}

func (h *header) get(f *headerField) syntax.Expr {
	if f.storage < inRsrc1 {
		return h.values[f]
	}
	word := h.rsrc[f.storage-inRsrc1]
	if f.shift != 0 {
		word = syntax.Binary(syntax.Shr, word, number(int64(f.shift)))
	}
	return syntax.Binary(syntax.And, word, mask(0, f.width))
}

func (a *assembler) parseKernelCode(directive string) bool {
	const headerSize = 256
	h := newHeader(a.Target)
	for {
		for a.atEnd() {
			a.Next()
		}
		name := a.Tok.Text
		if !a.Expect(syntax.Identifier, "expected value identifier or .end_amd_kernel_code_t") {
			return false
		}
		if name == ".end_amd_kernel_code_t" {
			break
		}
		if name == "max_scratch_backing_memory_byte_size" { // no longer stored
			a.skipStatement()
		} else if !a.parseHeaderField(h, name) {
			return false
		}
	}
	a.checkHeaderModes(h)
	a.write("\t", directive, "\n")
	for i := range headerFields {
		a.write("\t\t", headerFields[i].name, " = ", h.get(&headerFields[i]).Simplify().String(), "\n")
	}
	a.write("\t.end_amd_kernel_code_t\n")
	a.advance(headerSize)
	return true
}

func (a *assembler) parseHeaderField(h *header, name string) bool {
	f := findHeaderField(name)
	switch {
	case f == nil:
		return a.Fail("unexpected amd_kernel_code_t field name " + name)
	case !a.Expect(syntax.Equal, "expected '='"):
		return false
	case f.storage == inNumber:
		v, ok := a.ParseAbsolute()
		if !ok {
			return a.Fail("integer absolute expression expected")
		}
		h.set(f, number(v))
	default:
		e, ok := a.ParseExpr()
		if !ok {
			return a.Fail("Could not parse expression")
		}
		h.set(f, e)
	}
	a.Next()
	v, _ := h.values[f].Absolute()
	wave32 := name == "enable_wavefront_size32" && v == 1 || name == "wavefront_size" && v == 5
	wave64 := name == "enable_wavefront_size32" && v == 0 || name == "wavefront_size" && v == 6
	either := a.Target.Has(target.AssemblerPermissiveWavesize)
	switch setting := name + "=" + itoa(v); {
	case wave32 && a.Target.Gen < target.GFX10:
		return a.Fail(setting + " is only allowed on GFX10+")
	case wave32 && !either && !a.Target.Wave32():
		return a.Fail(setting + " requires +WavefrontSize32")
	case wave64 && !either && !a.Target.Has(target.Wavefrontsize64):
		return a.Fail(setting + " requires +WavefrontSize64")
	}
	return true
}

// checkHeaderModes reports the first mode that the target does not have.
func (a *assembler) checkHeaderModes(h *header) {
	var modes []string
	var why string
	switch {
	case a.Target.Gen >= target.GFX12:
		modes, why = []string{"enable_dx10_clamp", "enable_ieee_mode"}, "=1 is not allowed on GFX12+"
	case a.Target.Gen < target.GFX10:
		modes, why = []string{"enable_wgp_mode", "enable_mem_ordered", "enable_fwd_progress"}, "=1 is only allowed on GFX10+"
	}
	for _, mode := range modes {
		if exceeds(h.get(findHeaderField(mode)), 0) {
			a.reportPlain(0, mode+why)
			return
		}
	}
}
