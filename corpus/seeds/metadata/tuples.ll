; Tuples: empty, nested, distinct, and holding null, strings and constants.
@g = global i8 0
!list = !{!0, !1, !2, !3, !0}
!empty = !{}
!0 = !{}
!1 = !{null, !"text", i32 7, double 1.0, i8* @g, !0}
!2 = distinct !{!1}
!3 = distinct !{!1}
