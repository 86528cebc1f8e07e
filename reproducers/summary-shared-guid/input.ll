; On Mach-O these are the symbols count and _count.
target datalayout = "e-m:o-i64:64-n32:64-S128"
target triple = "arm64-apple-macosx"
@start = global i8 1
@"\01count" = global i8 2
@count = global i8* @start
