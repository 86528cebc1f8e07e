; A summary of allocation contexts and call sites.
; write: summary
declare ptr @malloc(i64)
define ptr @make() {
  %p = call ptr @malloc(i64 8), !memprof !0, !callsite !5
  ret ptr %p
}
define ptr @user() {
  %p = call ptr @make(), !callsite !6
  ret ptr %p
}
!0 = !{!1, !3}
!1 = !{!2, !"cold"}
!2 = !{i64 11, i64 -22}
!3 = !{!4, !"notcold"}
!4 = !{i64 11, i64 33}
!5 = !{i64 11}
!6 = !{i64 -22}
