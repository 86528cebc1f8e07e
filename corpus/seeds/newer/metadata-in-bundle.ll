; A metadata string as a bundle operand.
; llvm: 20-
declare void @sink()
define void @f() {
  call void @sink() [ "mode"(metadata !"nearest", i32 1) ]
  ret void
}
