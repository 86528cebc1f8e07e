; DICompileUnit with every field.
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "seed", isOptimized: true, flags: "-O2", runtimeVersion: 2, splitDebugFilename: "seed.dwo", emissionKind: LineTablesOnly, enums: !{!3}, retainedTypes: !{!4}, globals: !{}, imports: !{!5}, macros: !{!6}, dwoId: 18446744073709551615, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: GNU, rangesBaseAddress: true, sysroot: "/root", sdk: "Seed.sdk")
!1 = !DIFile(filename: "seed.cpp", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "none", elements: !{})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !0, entity: !4)
!6 = !DIMacro(type: DW_MACINFO_define, name: "SEED")
