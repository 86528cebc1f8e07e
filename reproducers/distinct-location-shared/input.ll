define void @f() {
  ret void, !dbg !3, !k !3
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "b.c", directory: "/d")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DILocation(scope: !4, inlinedAt: !6)
!4 = !DILexicalBlockFile(scope: !5, discriminator: 6)
!5 = distinct !DISubprogram(type: !DISubroutineType(types: null), unit: !0)
!6 = !DILocation(scope: !7)
!7 = !DILexicalBlock(scope: !5)
