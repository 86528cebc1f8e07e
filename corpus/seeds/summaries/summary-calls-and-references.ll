; A summary of calls, and of read, written and escaping references.
; write: summary
@read = internal global i32 1
@written = global i32 2
@escapes = constant ptr @leaf
@other = alias void (), ptr @leaf
declare void @outside(ptr)
define internal void @leaf() noinline norecurse nounwind {
  ret void
}
define i32 @root(ptr %f) {
  %v = load i32, ptr @read, align 4
  store i32 %v, ptr @written, align 4
  call void @outside(ptr @escapes)
  call void %f()
  tail call void @other()
  ret i32 %v
}
