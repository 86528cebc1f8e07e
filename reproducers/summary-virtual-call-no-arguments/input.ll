; The type test makes this a virtual call, and it passes no object.
declare i1 @llvm.type.test(ptr, metadata)
declare void @llvm.assume(i1)

define void @f(ptr %table) {
  %ok = call i1 @llvm.type.test(ptr %table, metadata !"shape")
  call void @llvm.assume(i1 %ok)
  %method = load ptr, ptr %table
  call void %method()
  ret void
}
