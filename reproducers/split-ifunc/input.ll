; A typed table refers to an ifunc.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@vtable = constant void ()* @method, !type !0
@method = ifunc void (), void ()* ()* @choose
define void ()* @choose() {
  ret void ()* null
}
!0 = !{i64 0, !"_ZTS4Base"}
