; Uniqued nodes in a cycle, reached from outside it.
!root = !{!0}
!0 = !{!1, !"outside"}
!1 = !{!2, i32 1}
!2 = !{!3, i32 2}
!3 = !{!1, i32 3}
