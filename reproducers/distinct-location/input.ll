; The location of the return is distinct.
define void @f() !dbg !3 {
  ret void, !dbg !4
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", type: !5, unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DILocation(line: 1, scope: !3)
!5 = !DISubroutineType(types: !{})
