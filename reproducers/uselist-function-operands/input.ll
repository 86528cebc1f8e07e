; Null is all three of the function's operands.
define void @f() personality i8* null {
  ret void
}
