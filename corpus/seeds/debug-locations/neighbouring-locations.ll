; Each location differs from the one before it in one field alone, so that none may be written as a repeat.
define void @f() !dbg !3 {
  fence acquire, !dbg !DILocation(line: 2, column: 3, scope: !3)
  fence acquire, !dbg !DILocation(line: 2, column: 4, scope: !3)
  fence acquire, !dbg !DILocation(line: 3, column: 4, scope: !3)
  fence acquire, !dbg !DILocation(line: 3, column: 4, scope: !5)
  fence acquire, !dbg !DILocation(line: 3, column: 4, scope: !5, inlinedAt: !6)
  ret void, !dbg !DILocation(line: 3, column: 4, scope: !5, inlinedAt: !6, isImplicitCode: true)
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "seed.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = distinct !DILexicalBlock(scope: !3, file: !1, line: 3)
!6 = distinct !DILocation(line: 9, scope: !3)
