; Debug records that name an instruction before its definition, alone and in a list.
define i32 @f(i32 %x) !dbg !3 {
    #dbg_value(i32 %late, !6, !DIExpression(), !7)
    #dbg_value(!DIArgList(i32 %late), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value), !7)
  %early = add i32 %x, 1
  %late = add i32 %early, 2
  ret i32 %late
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "seed.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "v", scope: !3, file: !1, line: 2, type: !5)
!7 = !DILocation(line: 2, column: 3, scope: !3)
