; A typed table holds the address of a block, whose function stays in the first half.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@vtable = constant i8* blockaddress(@resume, %point), !type !0
define void @resume(i8* %where) {
  indirectbr i8* %where, [label %point]
point:
  ret void
}
!0 = !{i64 0, !"_ZTS4Base"}
