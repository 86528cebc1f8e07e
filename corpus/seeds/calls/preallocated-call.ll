; The preallocated attribute on a parameter and a call, and its bundle.
declare token @llvm.call.preallocated.setup(i32)
declare ptr @llvm.call.preallocated.arg(token, i32)
declare void @take(ptr preallocated(i64))
define void @pass() {
  %setup = call token @llvm.call.preallocated.setup(i32 1)
  %slot = call ptr @llvm.call.preallocated.arg(token %setup, i32 0) preallocated(i64)
  call void @take(ptr preallocated(i64) %slot) [ "preallocated"(token %setup) ]
  ret void
}
