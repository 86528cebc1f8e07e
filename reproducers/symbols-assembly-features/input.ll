; The assembly needs an extension that only the function's attribute turns on.
target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-elf"
module asm ".globl halve"
module asm "halve: div a0, a0, a1"
define void @start() "target-features"="+m" {
  ret void
}
