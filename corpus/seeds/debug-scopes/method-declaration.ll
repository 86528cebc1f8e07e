; A virtual method's declaration and its definition, with every field of DISubprogram.
define void @method() !dbg !6 {
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "seed.cpp", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DICompositeType(tag: DW_TAG_class_type, name: "shape", elements: !{!5})
!4 = !DISubroutineType(types: !{null})
!5 = !DISubprogram(name: "draw", linkageName: "method", scope: !3, file: !1, line: 4, type: !4, scopeLine: 5, containingType: !3, virtualIndex: 6, thisAdjustment: -8, flags: DIFlagPrototyped, spFlags: DISPFlagPureVirtual, thrownTypes: !{!3})
!6 = distinct !DISubprogram(name: "draw", scope: !3, file: !1, line: 9, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized | DISPFlagLocalToUnit, unit: !0, templateParams: !{!7}, declaration: !5, retainedNodes: !{!8}, annotations: !{!{!"tag", !"hot"}}, targetFuncName: "real")
!7 = !DITemplateTypeParameter(name: "T", type: !3)
!8 = !DILocalVariable(name: "this", arg: 1, scope: !6, file: !1, line: 10, type: !3, flags: DIFlagArtificial, align: 64, annotations: !{!{!"tag", !"self"}})
