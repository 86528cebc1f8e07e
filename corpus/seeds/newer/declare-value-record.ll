; The declare_value record, a versioned language name and a basic type's data size.
; llvm: 22-
define void @hold(ptr %p) !dbg !3 {
    #dbg_declare_value(ptr %p, !5, !DIExpression(), !6)
  ret void, !dbg !6
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 202311, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "seed.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "hold", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "p", scope: !3, type: !7)
!6 = !DILocation(line: 4, scope: !3)
!7 = !DIBasicType(name: "_BitInt", size: 64, dataSize: 50, encoding: DW_ATE_signed)
