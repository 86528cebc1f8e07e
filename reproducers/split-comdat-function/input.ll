; A function shares a comdat with a typed variable.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
$vtable = comdat any
@vtable = linkonce_odr constant void ()* @method, comdat, !type !0
@object = global void ()** @vtable
define linkonce_odr void @method() comdat($vtable) {
  ret void
}
!0 = !{i64 0, !"_ZTS4Base"}
