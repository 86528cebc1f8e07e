; An assignment whose address has been optimised away.
; llvm: 19-
define void @f() !dbg !3 {
    #dbg_assign(i32 0, !4, !DIExpression(), !5, !{}, !DIExpression(), !6)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", type: !7, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = distinct !DIAssignID()
!6 = !DILocation(line: 1, scope: !3)
!7 = !DISubroutineType(types: !{})
