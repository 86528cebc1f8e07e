; The record has no place for these, and the printer omits them too. To see the loss, pass @local to
; llvm.threadlocal.address: the module then verifies as text and not as bitcode.
@local = dllexport thread_local ifunc void (), ptr @resolver
define ptr @resolver() {
  ret ptr null
}
