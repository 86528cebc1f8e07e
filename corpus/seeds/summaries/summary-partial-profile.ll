; A summary with a count of blocks, which only a partial sample profile brings.
; write: summary
define void @f() {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!{!"ProfileFormat", !"SampleProfile"}, !{!"TotalCount", i64 10}, !{!"MaxCount", i64 5},
  !{!"MaxInternalCount", i64 1}, !{!"MaxFunctionCount", i64 5}, !{!"NumCounts", i64 2}, !{!"NumFunctions", i64 1},
  !{!"IsPartialProfile", i64 1}, !{!"PartialProfileRatio", double 0.5},
  !{!"DetailedSummary", !{!{i32 10000, i64 5, i32 1}, !{i32 999999, i64 1, i32 2}}}}
