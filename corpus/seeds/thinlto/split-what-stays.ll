; What stays in the first half beside a local table: assembly, an ifunc, the address of a block, and a list of what is used.
; llvm: 15-
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".symver step, step@V1"

@table = internal constant [1 x ptr] [ptr @step], !type !0
@marker = global i8 1, section "markers", !associated !1
@resume = global ptr blockaddress(@step, %again)
@llvm.used = appending global [1 x ptr] [ptr @marker], section "llvm.metadata"
@best = ifunc void (ptr), ptr @choose

define void @step(ptr %to) {
  indirectbr ptr %to, [label %again]
again:
  ret void
}

define ptr @choose() prefix i32 7 {
  %first = load ptr, ptr @table
  ret ptr %first
}

!0 = !{i64 0, !"_ZTS4Step"}
!1 = !{ptr @table}
