; Variables described whole, in fragments, as a constant and in a common block.
@whole = global i64 0, !dbg !4
@halves = global i32 0, !dbg !6, !dbg !7
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Fortran90, file: !1, emissionKind: FullDebug, globals: !{!4, !6, !7})
!1 = !DIFile(filename: "seed.f90", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "whole", linkageName: "whole_", scope: !0, file: !1, line: 2, type: !3, isLocal: false, isDefinition: true, declaration: !10, templateParams: !{}, align: 128)
!6 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression(DW_OP_LLVM_fragment, 0, 32))
!7 = distinct !DIGlobalVariableExpression(var: !8, expr: !DIExpression(DW_OP_constu, 9, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32))
!8 = distinct !DIGlobalVariable(name: "halves", scope: !9, type: !3, isLocal: true, isDefinition: true)
!9 = !DICommonBlock(scope: !0, declaration: !5, name: "shared", file: !1, line: 3)
!10 = !DIDerivedType(tag: DW_TAG_member, name: "whole", baseType: !3, flags: DIFlagStaticMember)
