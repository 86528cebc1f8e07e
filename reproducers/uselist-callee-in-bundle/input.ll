; A call's bundle operands are set after its callee, though they stand before it.
define void @f(void ()* %callee) {
  call void %callee() [ "tag"(void ()* %callee) ]
  ret void
}
