; Fortran arrays whose bounds, rank and storage are variables and expressions.
!types = !{!0, !5}
!0 = !DICompositeType(tag: DW_TAG_array_type, baseType: !1, elements: !{!3}, dataLocation: !4, associated: !2, allocated: !DIExpression(DW_OP_constu, 1))
!1 = !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed)
!2 = distinct !DIGlobalVariable(name: "n", type: !1, isLocal: true, isDefinition: true)
!3 = !DISubrange(lowerBound: 1, upperBound: !2, stride: !4)
!4 = !DIExpression(DW_OP_push_object_address, DW_OP_deref)
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !1, elements: !{!6, !7}, rank: !4)
!6 = !DIGenericSubrange(count: !2, lowerBound: !4, stride: !DIExpression(DW_OP_constu, 4))
!7 = !DIGenericSubrange(lowerBound: !2, upperBound: !4, stride: !DIExpression(DW_OP_constu, 8))
