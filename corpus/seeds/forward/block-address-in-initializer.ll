; A variable holds a block address before the function's body is read.
@target = constant i8* blockaddress(@jump, %two)
define i32 @jump(i8* %to) {
entry:
  indirectbr i8* %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}
