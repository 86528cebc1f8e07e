; The parser makes a block for the operand, and frees it when the instruction takes its name.
define void @f() {
  ret void

unreached:
  %self = bitcast label %self to label
  ret void

next:
  ret void
}
