; A summary of the bytes that functions touch through their parameters.
; write: summary
declare void @outside(ptr)
define void @touch(ptr %p, ptr %q) sanitize_memtag {
  store i32 0, ptr %p, align 4
  %inner = getelementptr i8, ptr %q, i64 -4
  call void @outside(ptr %inner)
  ret void
}
