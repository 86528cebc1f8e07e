; The variadic argument is metadata, not a function.
declare void @sink(...)
define void @f() {
  call void (...) @sink(metadata !{})
  ret void
}
