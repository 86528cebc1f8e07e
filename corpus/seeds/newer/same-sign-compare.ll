; The samesign flag, and fast-math flags on casts.
; llvm: 20-
define i1 @less(i32 %a, i32 %b, double %d) {
  %r = icmp samesign ult i32 %a, %b
  %narrow = fptrunc nnan ninf double %d to float
  %wide = fpext contract float %narrow to fp128
  ret i1 %r
}
