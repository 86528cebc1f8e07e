; Metadata that one function reaches, that two reach, and that a later function takes from an earlier one.
define void @first() {
  ret void, !mine !0, !ours !2
}
define void @second() {
  ret void, !mine !4, !ours !3
}
!0 = distinct !{!1, !"first only"}
!1 = !{i32 1}
!2 = !{!3, !"first again"}
!3 = !{!"both", i32 2}
!4 = !{!"second only", !5}
!5 = distinct !{!4}
