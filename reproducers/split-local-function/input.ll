target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@table = constant [1 x void ()*] [void ()* @local], !type !0

define internal void @local() !type !1 {
  ret void
}

!0 = !{i64 0, !"table"}
!1 = !{i64 0, !"function"}
