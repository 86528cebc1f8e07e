; A summary of type tests and virtual calls, with and without constant arguments.
; write: summary
declare i1 @llvm.type.test(ptr, metadata)
declare { ptr, i1 } @llvm.type.checked.load(ptr, i32, metadata)
declare void @llvm.assume(i1)
define i1 @assumed(ptr %table, i32 %x) {
  %known = call i1 @llvm.type.test(ptr %table, metadata !"base")
  call void @llvm.assume(i1 %known)
  %f = load ptr, ptr %table, align 8
  call void %f(ptr null, i32 %x)
  call void %f(ptr null, i32 7)
  %tested = call i1 @llvm.type.test(ptr %table, metadata !"other")
  ret i1 %tested
}
define void @checked(ptr %table, i32 %x) {
  %pair = call { ptr, i1 } @llvm.type.checked.load(ptr %table, i32 8, metadata !"base")
  %f = extractvalue { ptr, i1 } %pair, 0
  call void %f(ptr null, i32 %x)
  call void %f(ptr null, i32 9)
  ret void
}
