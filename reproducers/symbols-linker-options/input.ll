; The linker's options must be strings.
target datalayout = "e-m:w"
target triple = "x86_64-pc-windows-msvc"
!llvm.linker.options = !{!0}
!0 = !{null}
