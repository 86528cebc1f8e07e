!types = !{!0}
!0 = !DICompositeType(tag: DW_TAG_array_type, baseType: !1, elements: !{!3})
!1 = !DIBasicType()
!3 = !DISubrange(upperBound: [0 x i8] zeroinitializer)
