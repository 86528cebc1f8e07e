; An alias of a typed variable, with a type that no variable may have.
; llvm: 15-
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@vtable = constant i64 0, !type !0
@view = alias <vscale x 2 x i64>, ptr @vtable
@user = global ptr @view
!0 = !{i64 0, !"_ZTS4Base"}
