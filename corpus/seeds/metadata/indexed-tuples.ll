; More than 25 nodes, so that the block has an index: a chain with back edges that two functions enter.
@g = global i8 0, !note !20
define void @first() {
  ret void, !note !0, !also !14
}
define void @second() {
  ret void, !note !0, !also !27
}
!0 = !{!1, !"n0"}
!1 = !{!2}
!2 = !{!3}
!3 = distinct !{!4}
!4 = !{!5}
!5 = !{!6, !"n5"}
!6 = !{!7, !2}
!7 = distinct !{!8}
!8 = !{!9}
!9 = !{!10}
!10 = !{!11, !"n10"}
!11 = distinct !{!12}
!12 = !{!13}
!13 = !{!14, !9}
!14 = !{!15}
!15 = distinct !{!16, !"n15"}
!16 = !{!17}
!17 = !{!18}
!18 = !{!19}
!19 = distinct !{!20}
!20 = !{!21, !16, !"n20"}
!21 = !{!22}
!22 = !{!23}
!23 = distinct !{!24}
!24 = !{!25}
!25 = !{!26, !"n25"}
!26 = !{!27}
!27 = distinct !{!28, !23}
!28 = !{!29}
!29 = !{!"end"}
