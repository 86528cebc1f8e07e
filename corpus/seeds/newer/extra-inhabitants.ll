; The extra inhabitants and the specification of a type.
; llvm: 20-
!types = !{!0, !2}
!0 = !DIBasicType(name: "flag", size: 8, encoding: DW_ATE_boolean, num_extra_inhabitants: 254)
!1 = !DICompositeType(tag: DW_TAG_structure_type, name: "generic")
!2 = !DICompositeType(tag: DW_TAG_structure_type, name: "bound", size: 64, num_extra_inhabitants: 7, specification: !1)
