; A member of an identified type leads, through uniqued nodes alone, to a global.
@g = global i32 0

!types = !{!0}
!0 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", elements: !{!1}, identifier: "_ZTS1S")
!1 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !0, baseType: !2)
!2 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
!3 = !DICompositeType(tag: DW_TAG_structure_type, name: "T<&g>", flags: DIFlagFwdDecl, templateParams: !{!4})
!4 = !DITemplateValueParameter(value: i32* @g)
