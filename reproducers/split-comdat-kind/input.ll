; A typed table refers to a local that leads a comdat.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
$counter = comdat nodeduplicate
@counter = internal global i64 0, comdat
@vtable = constant i64* @counter, !type !0
!0 = !{i64 0, !"_ZTS4Base"}
