; An identified class whose members, methods, base and virtual table holder lead back to it.
!types = !{!1}
!0 = !DIFile(filename: "seed.cpp", directory: "/src")
!1 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "node", scope: !0, file: !0, line: 3, size: 128, align: 64, offset: 8, flags: DIFlagPublic, elements: !2, runtimeLang: DW_LANG_C_plus_plus, vtableHolder: !1, identifier: "_ZTS4node")
!2 = !{!3, !5, !7}
!3 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !1, baseType: !4, size: 64, offset: 64)
!4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !1, size: 64)
!5 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !1, baseType: !6)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "base", flags: DIFlagFwdDecl, identifier: "_ZTS4base")
!7 = !DISubprogram(name: "copy", scope: !1, type: !8, containingType: !1, spFlags: DISPFlagVirtual)
!8 = !DISubroutineType(types: !{!1, !4, !6})
