; Type-based and scoped alias metadata.
define void @copy(i32* %from, i32* %to) {
  %v = load i32, i32* %from, align 4, !tbaa !0, !alias.scope !4
  store i32 %v, i32* %to, align 4, !tbaa !0, !noalias !4
  ret void
}
!0 = !{!1, !2, i64 4}
!1 = !{!"pair", !2, i64 0, !2, i64 4}
!2 = !{!"int", !3, i64 0}
!3 = !{!"root"}
!4 = !{!5}
!5 = distinct !{!5, !6, !"scope"}
!6 = distinct !{!6, !"domain"}
