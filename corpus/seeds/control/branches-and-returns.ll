; Both forms of br and ret, and unreachable.
define void @nothing() {
  ret void
}
define i8 @choose(i1 %c) {
entry:
  br i1 %c, label %on, label %never
on:
  br label %exit
never:
  unreachable
exit:
  ret i8 1
}
