; A typed variable is associated with a function that it does not otherwise name.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@vtable = constant i64 0, !type !0, !associated !1
define void @owner() {
  ret void
}
!0 = !{i64 0, !"_ZTS4Base"}
!1 = !{void ()* @owner}
