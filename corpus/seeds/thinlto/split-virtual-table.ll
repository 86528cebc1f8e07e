; A table that goes to the second half with its alias and its comdat, and the functions that stay in the first.
; llvm: 15-
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
$table = comdat any
@table = linkonce_odr unnamed_addr constant [3 x ptr] [ptr @info, ptr @sides, ptr @grow], comdat, !type !0, !vcall_visibility !1
@info = linkonce_odr constant i32 7, comdat($table)
@methods = hidden alias ptr, getelementptr (ptr, ptr @table, i64 1)

define i32 @sides(ptr %this) {
  ret i32 4
}

define internal void @grow(ptr %this) {
  store ptr @methods, ptr %this
  ret void
}

!0 = !{i64 8, !"_ZTS6Square"}
!1 = !{i64 1}
