; indirectbr through the address of a block of the same function.
define i32 @jump(i1 %c) {
entry:
  %to = select i1 %c, i8* blockaddress(@jump, %left), i8* blockaddress(@jump, %right)
  indirectbr i8* %to, [label %left, label %right, label %left]
left:
  ret i32 1
right:
  indirectbr i8* %to, []
}
