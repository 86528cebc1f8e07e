; A function with a preferred alignment.
; llvm: 23-
define void @hot() prefalign(32) {
  ret void
}
