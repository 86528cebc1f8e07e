target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@kept = internal global i8 0
@llvm.compiler.used = appending global [1 x i8*] [i8* @kept], section "llvm.metadata"
