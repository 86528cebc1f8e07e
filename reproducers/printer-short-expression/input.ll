!n = !{!DIExpression(DW_OP_breg0, 0, DW_OP_LLVM_tag_offset)}
