; A function that stays in the first half has prefix data that names a global.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@vtable = constant void ()* @method, !type !0
@tag = global i8 1
define void @method() prefix i8* @tag {
  ret void
}
!0 = !{i64 0, !"_ZTS4Base"}
