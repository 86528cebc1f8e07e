; A variant part with its discriminator, and annotations on a composite.
!types = !{!0}
!0 = !DICompositeType(tag: DW_TAG_variant_part, size: 64, elements: !{!3}, discriminator: !2, annotations: !{!{!"tag", !"sum"}})
!1 = !DIBasicType(name: "u8", size: 8, encoding: DW_ATE_unsigned)
!2 = !DIDerivedType(tag: DW_TAG_member, baseType: !1, size: 8, flags: DIFlagArtificial)
!3 = !DIDerivedType(tag: DW_TAG_member, name: "some", baseType: !1, size: 8, offset: 8, extraData: i8 1)
