; Locations that change, repeat, are missing, are implicit and reach their limits.
define i32 @f(i32 %x) !dbg !3 {
  %a = add i32 %x, 1, !dbg !5
  %b = add i32 %a, 2, !dbg !5
  %c = add i32 %b, 3
  %d = add i32 %c, 4, !dbg !5
  %e = add i32 %d, 5, !dbg !DILocation(line: 0, scope: !3, isImplicitCode: true)
  ret i32 %e, !dbg !DILocation(line: 4294967295, column: 65535, scope: !3)
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "seed.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocation(line: 2, column: 3, scope: !3)
