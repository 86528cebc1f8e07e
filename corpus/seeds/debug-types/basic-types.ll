; DIBasicType with every field, unspecified and distinct.
!types = !{!0, !1, !2}
!0 = !DIBasicType(name: "word", size: 32, align: 16, encoding: DW_ATE_unsigned, flags: DIFlagBigEndian)
!1 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "nothing")
!2 = distinct !DIBasicType(name: "real", size: 64, encoding: DW_ATE_float)
