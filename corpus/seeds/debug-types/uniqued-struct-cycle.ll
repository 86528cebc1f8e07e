; A uniqued struct in a cycle with its member.
!types = !{!0}
!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "ring", size: 64, elements: !1)
!1 = !{!2}
!2 = !DIDerivedType(tag: DW_TAG_member, name: "self", scope: !0, baseType: !3, size: 64)
!3 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !0, size: 64)
