; Distinct nodes under uniqued ones, which the enumerator visits after the uniqued graph.
!root = !{!0}
!0 = !{!1, !2, !5}
!1 = distinct !{!3, !"first"}
!2 = !{!4, !"middle"}
!3 = !{!"leaf", i8 3}
!4 = distinct !{!6}
!5 = !{!3, i8 5}
!6 = !{!"deep"}
