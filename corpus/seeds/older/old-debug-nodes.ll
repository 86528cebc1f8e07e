; Every debug-info node of LLVM 3.8, with each field set, and expressions with that release's operators.
; llvm: -3
@counter = global i32 1
define void @f(i32* %p, i64 %n) !dbg !10 {
  %local = alloca i64
  call void @llvm.dbg.declare(metadata i32* %p, metadata !12, metadata !DIExpression(DW_OP_deref)), !dbg !15
  call void @llvm.dbg.declare(metadata i64* %local, metadata !13, metadata !DIExpression(DW_OP_deref, DW_OP_plus, 8)), !dbg !15
  call void @llvm.dbg.value(metadata i64 %n, i64 0, metadata !13, metadata !DIExpression(DW_OP_bit_piece, 0, 32)), !dbg !15
  call void @llvm.dbg.value(metadata i64* %local, i64 0, metadata !13, metadata !DIExpression(DW_OP_deref, DW_OP_minus, 4, DW_OP_bit_piece, 32, 16)), !dbg !15
  call void @llvm.dbg.value(metadata i64 %n, i64 8, metadata !13, metadata !DIExpression()), !dbg !15
  ret void, !dbg !16
}
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, producer: "p", isOptimized: true, flags: "-g", runtimeVersion: 2, splitDebugFilename: "a.dwo", emissionKind: 1, enums: !{!20}, retainedTypes: !{!21, !24}, subprograms: !{!10}, globals: !{!30, !31, !32}, imports: !{!33}, macros: !{!36}, dwoId: 77)
!1 = !DIFile(filename: "a.cpp", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "long", size: 64, align: 32, encoding: DW_ATE_signed)
!4 = !DISubroutineType(flags: DIFlagLValueReference, types: !{null, !"_ZTS3Box"})
!5 = !DINamespace(name: "space", scope: null, file: !1, line: 2)
!10 = distinct !DISubprogram(name: "f", linkageName: "_Z1f", scope: !5, file: !1, line: 3, type: !4, isLocal: true, isDefinition: true, scopeLine: 4, flags: DIFlagPrototyped, isOptimized: true, templateParams: !{!26}, declaration: !11, variables: !{!12})
!11 = !DISubprogram(name: "m", scope: !"_ZTS3Box", file: !1, line: 5, type: !4, isLocal: false, isDefinition: false, scopeLine: 6, containingType: !"_ZTS3Box", virtuality: DW_VIRTUALITY_pure_virtual, virtualIndex: 3, flags: DIFlagProtected, isOptimized: false)
!12 = !DILocalVariable(name: "p", arg: 1, scope: !10, file: !1, line: 7, type: !3, flags: DIFlagArtificial)
!13 = !DILocalVariable(name: "local", scope: !14, file: !1, line: 8, type: !3)
!14 = distinct !DILexicalBlock(scope: !10, file: !1, line: 9, column: 2)
!15 = !DILocation(line: 10, column: 3, scope: !14)
!16 = !DILocation(line: 11, scope: !DILexicalBlockFile(scope: !14, file: !1, discriminator: 5))
!20 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", file: !1, line: 12, size: 32, elements: !{!DIEnumerator(name: "down", value: -3), !DIEnumerator(name: "up", value: 6)})
!21 = !DICompositeType(tag: DW_TAG_class_type, name: "Box", scope: !5, file: !1, line: 13, size: 128, align: 64, elements: !{!22, !11}, runtimeLang: DW_LANG_ObjC, vtableHolder: !"_ZTS3Box", templateParams: !{!26, !27}, identifier: "_ZTS3Box")
!22 = !DIDerivedType(tag: DW_TAG_member, name: "side", scope: !"_ZTS3Box", file: !1, line: 14, baseType: !3, size: 64, align: 32, offset: 64, flags: DIFlagPublic)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "shared", scope: !"_ZTS3Box", file: !1, line: 15, baseType: !3, flags: DIFlagStaticMember, extraData: i32 4)
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 320, elements: !{!DISubrange(count: 5, lowerBound: -2), !DISubrange(count: -1, lowerBound: 1)})
!26 = !DITemplateTypeParameter(name: "T", type: !3)
!27 = !DITemplateValueParameter(name: "N", type: !3, value: i64 9)
!30 = !DIGlobalVariable(name: "counter", linkageName: "_Z7counter", scope: !5, file: !1, line: 16, type: !3, isLocal: false, isDefinition: true, variable: i32* @counter, declaration: !23)
!31 = !DIGlobalVariable(name: "limit", scope: !5, file: !1, line: 17, type: !3, isLocal: true, isDefinition: true, variable: i32 -2)
!32 = !DIGlobalVariable(name: "gone", scope: !5, file: !1, line: 18, type: !3, isLocal: true, isDefinition: false)
!33 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !34, name: "alias")
!34 = !DIModule(scope: null, name: "M", configMacros: "-DX", includePath: "/include", isysroot: "/root")
!36 = !DIMacroFile(line: 19, file: !1, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 20, name: "X", value: "1")})
