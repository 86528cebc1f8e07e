; Attachments on variables, declarations and definitions, with one kind used twice.
@table = constant i64 0, !type !0, !type !1, !note !2
@outside = external global i8, !absolute_symbol !3
declare !note !2 void @declared()
define void @defined() !prof !4 !note !0 {
  ret void
}
!0 = !{i64 0, !"base"}
!1 = !{i64 8, !"derived"}
!2 = distinct !{}
!3 = !{i64 0, i64 256}
!4 = !{!"function_entry_count", i64 12}
