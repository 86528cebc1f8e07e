; DISubroutineType with flags, a convention and a variadic tail.
!types = !{!0, !2}
!0 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_BORLAND_stdcall, types: !{null, !1, null})
!1 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!2 = distinct !DISubroutineType(types: null)
