; DIExpression with operators of no, one and two operands.
!expressions = !{!DIExpression(), !DIExpression(DW_OP_deref, DW_OP_plus_uconst, 18446744073709551615),
  !DIExpression(DW_OP_constu, 3, DW_OP_minus, DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef),
  !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_tag_offset, 2, DW_OP_stack_value)}
