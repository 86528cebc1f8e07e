; Lexical blocks, a discriminator and a chain of inlined locations.
define void @f() !dbg !3 {
  ret void, !dbg !10
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "seed.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = distinct !DISubprogram(name: "inlined", file: !1, line: 20, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DILexicalBlock(scope: !5, file: !1, line: 21, column: 4)
!7 = !DILexicalBlockFile(scope: !6, file: !1, discriminator: 6)
!8 = distinct !DILocation(line: 2, column: 9, scope: !3)
!9 = !DILocation(line: 22, column: 5, scope: !6, inlinedAt: !8)
!10 = !DILocation(line: 23, column: 7, scope: !7, inlinedAt: !9)
