; callbr with an output and two indirect targets.
define i32 @goto(i32 %x) {
entry:
  %r = callbr i32 asm sideeffect "", "=r,r,!i,!i"(i32 %x) nounwind to label %next [label %one, label %two]
next:
  ret i32 %r
one:
  callbr void asm "", ""() to label %two []
two:
  ret i32 %x
}
