; Floating-point constant expressions that later readers turn into instructions.
; llvm: -14
@g = external global i8
define double @use() {
  ret double fneg (double fadd (double sitofp (i64 ptrtoint (i8* @g to i64) to double), double 1.0))
}
