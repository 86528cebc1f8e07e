; A variable holds block addresses before the function's body is read.
@targets = constant [2 x i8*] [i8* blockaddress(@jump, %one), i8* blockaddress(@jump, %two)]
define i32 @jump(i8* %to) {
entry:
  indirectbr i8* %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}
