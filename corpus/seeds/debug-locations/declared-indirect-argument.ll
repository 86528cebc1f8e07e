; An argument that is declared through a pointer, whose leading deref only an old file's reader may drop.
; llvm: 8-
define void @f(i8** %p) !dbg !3 {
  call void @llvm.dbg.declare(metadata i8** %p, metadata !5, metadata !DIExpression(DW_OP_deref)), !dbg !6
  ret void
}
declare void @llvm.dbg.declare(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "p", arg: 1, scope: !3, file: !1)
!6 = !DILocation(line: 1, scope: !3)
