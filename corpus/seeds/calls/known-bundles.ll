; Operand bundles with tags that LLVM knows.
declare void @sink()
declare void @llvm.assume(i1)
define void @bundles(ptr %p, i32 %x) {
  call void @sink() [ "deopt"(i32 %x, ptr null), "gc-transition"(i64 2) ]
  call void %p() [ "ptrauth"(i32 1, i64 77) ]
  call void %p() [ "kcfi"(i32 4242) ]
  call void %p() [ "cfguardtarget"(ptr null) ]
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16), "nonnull"(ptr %p) ]
  ret void
}
