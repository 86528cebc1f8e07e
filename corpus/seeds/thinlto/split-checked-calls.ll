; Control-flow integrity: typed functions that are defined, local, weak and declared, and a type that has no name.
; llvm: 15-
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@handlers = global [3 x ptr] [ptr @quiet, ptr @fallback, ptr @outside]
@other = alias void (), ptr @fallback

define internal void @quiet() !type !0 {
  ret void
}

define weak void @fallback() !type !1 {
  ret void
}

declare !type !1 void @outside()
declare i1 @llvm.type.test(ptr, metadata)

define i1 @allowed(ptr %callee) {
  %known = call i1 @llvm.type.test(ptr %callee, metadata !2)
  ret i1 %known
}

!llvm.module.flags = !{!3, !4}
!0 = !{i64 0, !2}
!1 = !{i64 0, !"_ZTSFvvE"}
!2 = distinct !{}
!3 = !{i32 1, !"EnableSplitLTOUnit", i32 1}
!4 = !{i32 4, !"CFI Canonical Jump Tables", i32 1}
