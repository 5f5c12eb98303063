package metadata

import "strings"

// rule says what one key of a map must hold.
type rule struct {
	key      string
	required bool
	kind     kind
	// choices, if not empty, lists the strings allowed, each between bars.
	choices string
	// For a list: the number of items, or 0 for any, and their kind or their keys.
	count int
	item  kind
	keys  []rule
}

const accessChoices = "|read_only|write_only|read_write|"

var argumentRules = []rule{
	{key: ".name", kind: kindString},
	{key: ".type_name", kind: kindString},
	{key: ".size", required: true},
	{key: ".offset", required: true},
	{key: ".value_kind", required: true, kind: kindString, choices: "|by_value|global_buffer|dynamic_shared_pointer|" +
		"sampler|image|pipe|queue|hidden_block_count_x|hidden_block_count_y|hidden_block_count_z|" +
		"hidden_group_size_x|hidden_group_size_y|hidden_group_size_z|hidden_remainder_x|hidden_remainder_y|" +
		"hidden_remainder_z|hidden_global_offset_x|hidden_global_offset_y|hidden_global_offset_z|hidden_grid_dims|" +
		"hidden_none|hidden_printf_buffer|hidden_hostcall_buffer|hidden_heap_v1|hidden_default_queue|" +
		"hidden_completion_action|hidden_multigrid_sync_arg|hidden_dynamic_lds_size|hidden_private_base|" +
		"hidden_shared_base|hidden_queue_ptr|"},
	{key: ".pointee_align"},
	{key: ".address_space", kind: kindString, choices: "|private|global|constant|local|generic|region|"},
	{key: ".access", kind: kindString, choices: accessChoices},
	{key: ".actual_access", kind: kindString, choices: accessChoices},
	{key: ".is_const", kind: kindBool},
	{key: ".is_restrict", kind: kindBool},
	{key: ".is_volatile", kind: kindBool},
	{key: ".is_pipe", kind: kindBool},
}

var kernelRules = []rule{
	{key: ".name", required: true, kind: kindString},
	{key: ".symbol", required: true, kind: kindString},
	{key: ".language", kind: kindString, choices: "|OpenCL C|OpenCL C++|HCC|HIP|OpenMP|Assembler|"},
	{key: ".language_version", kind: kindArray, count: 2},
	{key: ".args", kind: kindArray, item: kindMap, keys: argumentRules},
	{key: ".reqd_workgroup_size", kind: kindArray, count: 3},
	{key: ".workgroup_size_hint", kind: kindArray, count: 3},
	{key: ".vec_type_hint", kind: kindString},
	{key: ".device_enqueue_symbol", kind: kindString},
	{key: ".kernarg_segment_size", required: true},
	{key: ".group_segment_fixed_size", required: true},
	{key: ".private_segment_fixed_size", required: true},
	{key: ".uses_dynamic_stack", kind: kindBool},
	{key: ".workgroup_processor_mode"},
	{key: ".kernarg_segment_align", required: true},
	{key: ".wavefront_size", required: true},
	{key: ".sgpr_count", required: true},
	{key: ".vgpr_count", required: true},
	{key: ".max_flat_workgroup_size", required: true},
	{key: ".sgpr_spill_count"},
	{key: ".vgpr_spill_count"},
	{key: ".uniform_work_group_size"},
}

var rootRules = []rule{
	{key: "amdhsa.version", required: true, kind: kindArray, count: 2},
	{key: "amdhsa.printf", kind: kindArray, item: kindString},
	{key: "amdhsa.kernels", required: true, kind: kindArray, item: kindMap, keys: kernelRules},
}

// ValidHSA reports whether the document has what HSA code objects require. A string
// that spells the number or boolean required is converted.
func (n *Node) ValidHSA() bool { return n.satisfies(rule{kind: kindMap, keys: rootRules}) }

func (n *Node) satisfies(r rule) bool {
	if n.kind == kindString && (r.kind == kindInt || r.kind == kindBool) {
		*n, _ = scalar(n.text, "")
	}
	switch {
	case r.kind == kindInt:
		return n.kind == kindInt || n.kind == kindUint
	case n.kind != r.kind:
		return false
	case r.kind == kindArray:
		for _, item := range n.items {
			if !item.satisfies(rule{kind: r.item, keys: r.keys}) {
				return false
			}
		}
		return r.count == 0 || r.count == len(n.items)
	}
	for _, key := range r.keys {
		if value := n.find(key.key); value == nil && key.required || value != nil && !value.satisfies(key) {
			return false
		}
	}
	return r.choices == "" || !strings.Contains(n.text, "|") && strings.Contains(r.choices, "|"+n.text+"|")
}
