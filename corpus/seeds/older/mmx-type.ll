; The x86_mmx type, which LLVM 20 reads as a vector.
; llvm: -19
define x86_mmx @through(x86_mmx %v) {
  ret x86_mmx %v
}
