; A typed table refers to a function that need not exist.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@vtable = constant void (i8*)* @optional, !type !0
declare extern_weak void @optional(i8*)
!0 = !{i64 0, !"_ZTS4Base"}
