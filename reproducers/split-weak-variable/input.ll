; A typed variable that need not exist.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@vtable = extern_weak constant i64, !type !0
@object = global i64* @vtable
!0 = !{i64 0, !"_ZTS4Base"}
