; Everything that moves an instruction or fills in its bytes.
.text
start:
  s_branch forward
  s_cbranch_scc0 start
  .byte 1, 2, 3, 4
  .p2align 4
  s_mov_b32 s0, forward
  s_mov_b32 s0, end - start
  s_mov_b32 s0, later_constant
  s_add_u32 s0, s0, forward@rel32@lo+4
  s_branch exported
  .fill 3, 4, 0
  .ascii "four"
  .uleb128 300
  .space 2
forward:
  s_branch .
.pushsection .rodata
  .long 1
table:
  .quad 2
.popsection
  s_mov_b32 s0, table
  .p2align 8, , 16
  .org 0x100
.globl exported
exported:
  s_branch 1f
1:
  .space forward - start
end:
  s_endpgm
later_constant = 0x1234
