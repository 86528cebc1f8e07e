; Atom groups on locations, and the newer fields of a label.
; llvm: 21-
define i32 @step(i32 %x) !dbg !3 {
    #dbg_label(!5, !6)
  %y = add i32 %x, 1, !dbg !DILocation(line: 2, scope: !3, atomGroup: 1, atomRank: 2)
  ret i32 %y, !dbg !DILocation(line: 2, scope: !3, atomGroup: 3, atomRank: 1)
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "seed.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "step", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0, keyInstructions: true)
!4 = !DISubroutineType(types: !{null})
!5 = !DILabel(scope: !3, name: "resume", file: !1, line: 4, column: 5, isArtificial: true, coroSuspendIdx: 6)
!6 = !DILocation(line: 4, scope: !3)
