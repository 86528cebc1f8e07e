; Without an index, the importer reads all metadata once it meets a node, but its list of node kinds lacks this one.
; Write with -module-summary, then import @g with `llvm-lto -thinlto-action=import`.
target datalayout = "e"
target triple = "x86_64-unknown-linux-gnu"
define void @g() {
  ret void
}
!keep = !{!0}
!0 = !DISubrangeType()
