; Sizes, offsets and strides that are expressions, and an enumeration's kind.
; llvm: 21-
!types = !{!1, !2, !3}
!0 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!1 = !DIDerivedType(tag: DW_TAG_member, name: "tail", baseType: !0, size: !DIExpression(DW_OP_constu, 24), offset: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
!2 = !DICompositeType(tag: DW_TAG_array_type, baseType: !0, elements: !{}, bitStride: i32 12)
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "open", size: 32, enumKind: DW_APPLE_ENUM_KIND_Open)
