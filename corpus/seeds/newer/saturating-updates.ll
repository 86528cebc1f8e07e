; atomicrmw usub_cond and usub_sat.
; llvm: 20-
define i32 @update(ptr %p) {
  %a = atomicrmw usub_cond ptr %p, i32 1 monotonic, align 4
  %b = atomicrmw usub_sat ptr %p, i32 %a seq_cst, align 4
  ret i32 %b
}
