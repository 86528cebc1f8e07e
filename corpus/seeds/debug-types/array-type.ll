; An array with constant and unknown bounds.
!types = !{!0}
!0 = !DICompositeType(tag: DW_TAG_array_type, baseType: !1, size: 96, elements: !{!2, !3})
!1 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!2 = !DISubrange(count: 3, lowerBound: -2)
!3 = !DISubrange(count: -1)
