; A summary of a virtual table's functions and the types that it is compatible with.
; write: summary
@table = constant { [3 x ptr] } { [3 x ptr] [ptr null, ptr @first, ptr @second] }, !type !0, !vcall_visibility !1
declare void @second(ptr)
define void @first(ptr %this) {
  ret void
}
!0 = !{i64 8, !"base"}
!1 = !{i64 1}
