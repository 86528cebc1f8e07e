; A summary with call hotness and the targets of an indirect call.
; write: summary
declare void @often()
define void @root(ptr %f) !prof !0 {
  call void @often(), !prof !1
  call void %f(), !prof !2
  ret void
}
!llvm.module.flags = !{!3}
!0 = !{!"function_entry_count", i64 500}
!1 = !{!"branch_weights", i32 500}
!2 = !{!"VP", i32 0, i64 500, i64 1234567890123, i64 400}
!3 = !{i32 1, !"ProfileSummary", !4}
!4 = !{!{!"ProfileFormat", !"InstrProf"}, !{!"TotalCount", i64 1000}, !{!"MaxCount", i64 500},
  !{!"MaxInternalCount", i64 1}, !{!"MaxFunctionCount", i64 500}, !{!"NumCounts", i64 2}, !{!"NumFunctions", i64 1},
  !{!"DetailedSummary", !{!{i32 10000, i64 100, i32 1}, !{i32 999999, i64 1, i32 2}}}}
