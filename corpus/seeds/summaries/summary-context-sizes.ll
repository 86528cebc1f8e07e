; A heap profile that gives the id and total size of each allocation context.
; llvm: 20-
; write: summary
declare ptr @allocate(i64)

define ptr @make() {
  %block = call ptr @allocate(i64 24), !memprof !0, !callsite !7
  ret ptr %block
}

!0 = !{!1, !4}
!1 = !{!2, !"cold", !3}
!2 = !{i64 11, i64 22}
!3 = !{i64 8589934597, i64 480}
!4 = !{!5, !"notcold", !6}
!5 = !{i64 11, i64 33}
!6 = !{i64 7, i64 96}
!7 = !{i64 11}
