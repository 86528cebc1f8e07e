; Enumerators: negative, unsigned and wider than 64 bits.
!types = !{!0}
!0 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "level", baseType: !1, size: 128, flags: DIFlagEnumClass, elements: !2)
!1 = !DIBasicType(name: "wide", size: 128, encoding: DW_ATE_signed)
!2 = !{!3, !4, !5}
!3 = !DIEnumerator(name: "low", value: -9223372036854775808)
!4 = !DIEnumerator(name: "high", value: 18446744073709551615, isUnsigned: true)
!5 = distinct !DIEnumerator(name: "vast", value: 1267650600228229401496703205376)
