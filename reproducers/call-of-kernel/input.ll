; Write with LLVM 20 or older.
declare spir_kernel void @kernel()
define void @f() {
  call spir_kernel void @kernel()
  ret void
}
