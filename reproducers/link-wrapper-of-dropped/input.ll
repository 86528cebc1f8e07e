; Metadata wraps a function that nothing else needs, so a link or an import may leave it behind.
; llvm: 15-
@entry = alias void (), ptr @body
define void @body() {
  ret void
}
!notes = !{!0}
!0 = !{ptr no_cfi @entry}
