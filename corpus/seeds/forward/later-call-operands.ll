; A callee, fixed and variadic arguments and a bundle operand that are defined later in the stream.
define void @backwards(ptr %table) {
entry:
  br label %define
use:
  call void (i32, ...) %callee(i32 %int, i32 %int) [ "later"(i32 %int) ]
  %firm = freeze i32 %int
  ret void
define:
  %callee = load ptr, ptr %table, align 8
  %int = load i32, ptr %table, align 4
  br label %use
}
