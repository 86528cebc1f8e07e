; Debug info with an index, which importing loads on demand: two functions share identified types.
@g = global i32 0, !dbg !9
define void @f() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, scope: !3)
}
define void @h() !dbg !6 {
  ret void, !dbg !DILocation(line: 5, scope: !6)
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, globals: !{!9})
!1 = !DIFile(filename: "seed.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null, !11})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = distinct !DISubprogram(name: "h", file: !1, line: 4, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DISubroutineType(types: !{!16, !11})
!8 = distinct !DIGlobalVariable(name: "g", scope: !0, type: !5, isLocal: false, isDefinition: true)
!9 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression())
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "a", size: 128, elements: !12, identifier: "_ZTS1a")
!11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
!12 = !{!13, !14}
!13 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !10, baseType: !16, size: 64)
!14 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !10, baseType: !5, size: 32, offset: 64)
!15 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "b", size: 128, elements: !17, identifier: "_ZTS1b")
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!17 = !{!18, !19}
!18 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !15, baseType: !21, size: 64)
!19 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !15, baseType: !5, size: 32, offset: 64)
!20 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "c", size: 128, elements: !22, identifier: "_ZTS1c")
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!22 = !{!23, !24}
!23 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !20, baseType: !26, size: 64)
!24 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !20, baseType: !5, size: 32, offset: 64)
!25 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "d", size: 128, elements: !27, identifier: "_ZTS1d")
!26 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64)
!27 = !{!28, !29}
!28 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !25, baseType: !11, size: 64)
!29 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !25, baseType: !5, size: 32, offset: 64)
