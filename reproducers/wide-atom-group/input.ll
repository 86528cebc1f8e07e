define ptr @f() personality ptr null {
  resume [0 x ptr] poison, !dbg !3
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: 0, file: !1)
!1 = !DIFile(filename: "0", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DILocation(scope: !4, atomGroup: 8589934592)
!4 = distinct !DISubprogram(type: !DISubroutineType(types: null), unit: !0, keyInstructions: true)
