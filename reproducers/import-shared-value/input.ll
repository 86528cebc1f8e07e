!t = !{!0}
!0 = distinct !DICompositeType(tag: DW_TAG_array_type, baseType: !1, elements: !2, dataLocation: i64 0)
!1 = !DIBasicType(name: "i")
!2 = !{!3, !4}
!3 = !DISubrange()
!4 = !DISubrange(count: 0)
