; Type, value, template and pack parameters.
!types = !{!0}
!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "box", templateParams: !{!2, !3, !4, !5})
!1 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!2 = !DITemplateTypeParameter(name: "T", type: !1, defaulted: true)
!3 = !DITemplateValueParameter(name: "N", type: !1, defaulted: true, value: i32 4)
!4 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "C", value: !"vector")
!5 = distinct !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Rest", value: !{!2})
