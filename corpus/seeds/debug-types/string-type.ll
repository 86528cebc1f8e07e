; DIStringType with every field.
!types = !{!0, !1}
!0 = !DIStringType(name: "character(*)", stringLength: !2, stringLengthExpression: !DIExpression(DW_OP_constu, 9), stringLocationExpression: !DIExpression(DW_OP_deref), size: 72, align: 8, encoding: DW_ATE_UTF)
!1 = distinct !DIStringType(name: "character(1)", size: 8)
!2 = distinct !DIGlobalVariable(name: "length", type: !1, isLocal: true, isDefinition: true)
