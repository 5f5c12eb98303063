; Adds up 32 * LOADS floats in each wave32 workgroup, for gfx1100.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"

LOADS = 4                       ; floats that each lane reads
LANES = 32

; Registers get their numbers from a counter.
next_vgpr = 1                   ; v0 is the lane's index
.macro vgpr name, count=1
  \name = next_vgpr
  next_vgpr = next_vgpr + \count
.endm
vgpr offset
vgpr sum, count=LOADS

.macro wait loads:req
  .if \loads > 63
    .error "vmcnt counts to 63"
  .endif
  s_waitcnt vmcnt(\loads)
.endm

; Leaves the total of each row of 16 lanes in all of them.
.macro add_across_row reg
  .irp distance, 1, 2, 4, 8
    v_add_f32 v[\reg], v[\reg], v[\reg] row_xmask:\distance
  .endr
.endm

.text
.globl reduce
.p2align 8
.type reduce,@function
reduce:
  s_load_b128 s[4:7], s[0:1], 0           ; out, in
  v_lshl_or_b32 v[offset], s2, 7, v0
  v_lshlrev_b32 v[offset], 2, v[offset]
  s_waitcnt lgkmcnt(0)
  .rept LOADS
    global_load_b32 v[sum+\+], v[offset], s[6:7] offset:4*LANES*\+
  .endr
  i = 1
  .rept LOADS - 1
    wait LOADS-1-i
    v_add_f32 v[sum], v[sum], v[sum+i]
    i = i + 1
  .endr
  add_across_row sum
  v_readlane_b32 s3, v[sum], 16
  v_cmpx_eq_u32 0, v0
  s_cbranch_execz 1f
  v_add_f32 v[sum], s3, v[sum]
  v_lshlrev_b32 v[offset], 2, s2
  global_store_b32 v[offset], v[sum], s[4:5]
1:
  s_endpgm
.size reduce, .-reduce

.rodata
.p2align 6
.amdhsa_kernel reduce
  .amdhsa_kernarg_size 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_wavefront_size32 1
  .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: reduce
    .symbol: reduce.kd
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .max_flat_workgroup_size: 32
    .sgpr_count: 8
    .vgpr_count: 6
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }
.end_amdgpu_metadata
