; A node that names itself, and a cycle through distinct and uniqued nodes.
!root = !{!0, !1}
!0 = distinct !{!0}
!1 = distinct !{!2, !0}
!2 = !{!3, !4}
!3 = distinct !{!1, !2}
!4 = !{!1}
