package program

import "github.com/wavecheck/wavecheck/isa/internal/target"

// word is one part of a kernel descriptor, or a value that such parts are derived from.
type word uint8

const (
	groupSegmentSize word = iota
	privateSegmentSize
	kernargSize
	rsrc1
	rsrc2
	rsrc3
	codeProperties
	kernargPreload
	nextFreeVGPR
	nextFreeSGPR
	accumOffset
	namedBarriers
	reserveVCC
	reserveFlatScratch
	reserveXNACK
	userSGPRCount
	wordCount
)

// needs is a set of conditions on the use of a descriptor's field.
type needs uint16

const (
	// now: the value must be known when it is read.
	now needs = 1 << iota
	gfx7
	gfx8
	gfx9
	gfx90a
	preload
	gfx10
	gfx10or11
	gfx11
	beforeGFX12
	gfx12
	gfx1250
	workgroupProcessors
	architectedScratch
	plainScratch
)

// unmet returns why the target does not meet the conditions, or "".
func (n needs) unmet(t *target.Target) string {
	major, architected := t.GPU.Major, t.Has(target.ArchitectedFlatScratch)
	for _, c := range [...]struct {
		need needs
		met  bool
		why  string
	}{
		{gfx7, major >= 7, "requires gfx7+"},
		{gfx8, major >= 8, "requires gfx8+"},
		{gfx9, major >= 9, "requires gfx9+"},
		{gfx90a, t.Has(target.Gfx90aInsts), "requires gfx90a+"},
		{preload, t.Has(target.KernargPreload), "requires gfx90a+"},
		{gfx10, major >= 10, "requires gfx10+"},
		{gfx10or11, major == 10 || major == 11, "requires gfx10 or gfx11"},
		{gfx11, major >= 11, "requires gfx11+"},
		{beforeGFX12, major < 12, "unsupported on gfx12+"},
		{gfx12, major >= 12, "requires gfx12+"},
		{gfx1250, t.Has(target.Gfx1250Insts), "requires gfx1250+"},
		{workgroupProcessors, t.Gen >= target.GFX10 && !t.Has(target.Gfx1250Insts), "unsupported on "},
		{architectedScratch, architected, "is not supported without architected flat scratch"},
		{plainScratch, !architected, "is not supported with architected flat scratch"},
	} {
		if n&c.need != 0 && !c.met {
			return "directive " + c.why
		}
	}
	return ""
}

// descriptorField is one .amdhsa_ directive.
type descriptorField struct {
	name string
	word word
	// A width of 0 allows any value.
	shift, width uint8
	needs        needs
	// userSGPRs is how many are taken for each unit of the value.
	userSGPRs uint8
}

// descriptorFields is in the order of the listing.
var descriptorFields = [...]descriptorField{
	{"group_segment_fixed_size", groupSegmentSize, 0, 32, 0, 0},
	{"private_segment_fixed_size", privateSegmentSize, 0, 32, 0, 0},
	{"kernarg_size", kernargSize, 0, 32, 0, 0},
	{"user_sgpr_count", userSGPRCount, 0, 0, now, 0},
	{"user_sgpr_private_segment_buffer", codeProperties, 0, 1, now | plainScratch, 4},
	{"user_sgpr_dispatch_ptr", codeProperties, 1, 1, now, 2},
	{"user_sgpr_queue_ptr", codeProperties, 2, 1, now, 2},
	{"user_sgpr_kernarg_segment_ptr", codeProperties, 3, 1, now, 2},
	{"user_sgpr_dispatch_id", codeProperties, 4, 1, now, 2},
	{"user_sgpr_flat_scratch_init", codeProperties, 5, 1, now | plainScratch, 2},
	{"user_sgpr_kernarg_preload_length", kernargPreload, 0, 7, now | preload, 1},
	{"user_sgpr_kernarg_preload_offset", kernargPreload, 7, 9, now | preload, 0},
	{"user_sgpr_private_segment_size", codeProperties, 6, 1, now, 1},
	{"wavefront_size32", codeProperties, 10, 1, now | gfx10, 0},
	{"uses_dynamic_stack", codeProperties, 11, 1, 0, 0},
	{"enable_private_segment", rsrc2, 0, 1, architectedScratch, 0},
	{"system_sgpr_private_segment_wavefront_offset", rsrc2, 0, 1, plainScratch, 0},
	{"system_sgpr_workgroup_id_x", rsrc2, 7, 1, 0, 0},
	{"system_sgpr_workgroup_id_y", rsrc2, 8, 1, 0, 0},
	{"system_sgpr_workgroup_id_z", rsrc2, 9, 1, 0, 0},
	{"system_sgpr_workgroup_info", rsrc2, 10, 1, 0, 0},
	{"system_vgpr_workitem_id", rsrc2, 11, 2, 0, 0},
	{"next_free_vgpr", nextFreeVGPR, 0, 0, 0, 0},
	{"next_free_sgpr", nextFreeSGPR, 0, 0, 0, 0},
	{"accum_offset", accumOffset, 0, 0, gfx90a, 0},
	{"named_barrier_count", namedBarriers, 0, 0, gfx1250, 0},
	{"reserve_vcc", reserveVCC, 0, 1, 0, 0},
	{"reserve_flat_scratch", reserveFlatScratch, 0, 1, gfx7 | plainScratch, 0},
	{"reserve_xnack_mask", reserveXNACK, 0, 1, gfx8, 0},
	{"float_round_mode_32", rsrc1, 12, 2, 0, 0},
	{"float_round_mode_16_64", rsrc1, 14, 2, 0, 0},
	{"float_denorm_mode_32", rsrc1, 16, 2, 0, 0},
	{"float_denorm_mode_16_64", rsrc1, 18, 2, 0, 0},
	{"dx10_clamp", rsrc1, 21, 1, beforeGFX12, 0},
	{"ieee_mode", rsrc1, 23, 1, beforeGFX12, 0},
	{"fp16_overflow", rsrc1, 26, 1, gfx9, 0},
	{"tg_split", rsrc3, 16, 1, gfx90a, 0},
	{"workgroup_processor_mode", rsrc1, 29, 1, workgroupProcessors, 0},
	{"memory_ordered", rsrc1, 30, 1, gfx10, 0},
	{"forward_progress", rsrc1, 31, 1, gfx10, 0},
	{"shared_vgpr_count", rsrc3, 0, 4, now | gfx10or11, 0},
	{"inst_pref_size", rsrc3, 4, 6, gfx11 | beforeGFX12, 0},
	{"inst_pref_size", rsrc3, 4, 8, gfx11 | gfx12, 0},
	{"round_robin_scheduling", rsrc1, 21, 1, gfx12, 0},
	{"exception_fp_ieee_invalid_op", rsrc2, 24, 1, 0, 0},
	{"exception_fp_denorm_src", rsrc2, 25, 1, 0, 0},
	{"exception_fp_ieee_div_zero", rsrc2, 26, 1, 0, 0},
	{"exception_fp_ieee_overflow", rsrc2, 27, 1, 0, 0},
	{"exception_fp_ieee_underflow", rsrc2, 28, 1, 0, 0},
	{"exception_fp_ieee_inexact", rsrc2, 29, 1, 0, 0},
	{"exception_int_div_zero", rsrc2, 30, 1, 0, 0},
}

// findDescriptorField returns the field of that name, preferring one that t has, or nil.
func findDescriptorField(name string, t *target.Target) (found *descriptorField) {
	for i := range descriptorFields {
		if f := &descriptorFields[i]; f.name == name && (found == nil || found.needs.unmet(t) != "") {
			found = f
		}
	}
	return found
}

// packed reports whether the field shares its word with others.
func (f *descriptorField) packed() bool { return rsrc1 <= f.word && f.word <= kernargPreload }
