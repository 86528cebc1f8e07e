; A variadic function that reads its arguments, and a call that passes some.
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
define i32 @first(i32 %count, ...) {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %value = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %value
}
define i32 @caller(double %d) {
  %r = call i32 (i32, ...) @first(i32 3, i32 7, double %d, ptr null)
  ret i32 %r
}
