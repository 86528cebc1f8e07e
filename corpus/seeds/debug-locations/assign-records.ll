; Assign records linked to an alloca and a store.
define void @f(i32 %x) !dbg !3 {
  %slot = alloca i32, align 4, !DIAssignID !8
    #dbg_assign(i1 undef, !6, !DIExpression(), !8, ptr %slot, !DIExpression(), !7)
  store i32 %x, ptr %slot, align 4, !DIAssignID !9
    #dbg_assign(i32 %x, !6, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !9, ptr %slot, !DIExpression(DW_OP_plus_uconst, 2), !7)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !10}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "seed.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "v", scope: !3, file: !1, line: 2, type: !5)
!7 = !DILocation(line: 2, column: 3, scope: !3)
!8 = distinct !DIAssignID()
!9 = distinct !DIAssignID()
!10 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
