; Intrinsics named after typed pointers, which later readers rename.
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare void @llvm.va_start(i8*)
define void @copy(i8* %to, i8* %from, ...) {
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %to, i8* align 2 %from, i64 16, i1 false)
  call void @llvm.va_start(i8* %to)
  ret void
}
