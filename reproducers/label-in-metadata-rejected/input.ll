; The argument is metadata that wraps a block of the function.
declare void @llvm.note(metadata)
define void @f() {
  call void @llvm.note(metadata label %next)
  br label %next
next:
  ret void
}
