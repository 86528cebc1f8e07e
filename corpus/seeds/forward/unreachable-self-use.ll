; In unreachable code an instruction may use its own result.
define i32 @dead() {
entry:
  ret i32 0
limbo:
  %self = add i32 %self, %other
  %other = xor i32 %self, 1
  br label %limbo
}
