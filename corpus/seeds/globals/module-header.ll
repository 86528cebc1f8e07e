; A source file name, data layout, triple and module-level assembly, which bring a symbol table.
source_filename = "dir/seed file.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl marker"
module asm "marker:"
@counter = common global i32 0, align 4
define void @f() {
  ret void
}
