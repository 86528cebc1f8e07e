; DIDerivedType: a pointer, a typedef, a bit field and a pointer to member.
!types = !{!2, !3, !4, !5}
!0 = !DIFile(filename: "seed.cpp", directory: "/src")
!1 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!2 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !1, size: 64, align: 32, dwarfAddressSpace: 0)
!3 = distinct !DIDerivedType(tag: DW_TAG_typedef, name: "handle", scope: !0, file: !0, line: 7, baseType: !2)
!4 = !DIDerivedType(tag: DW_TAG_member, name: "bits", baseType: !1, size: 3, offset: 37, flags: DIFlagPrivate | DIFlagBitField, extraData: i64 32)
!5 = !DIDerivedType(tag: DW_TAG_ptr_to_member_type, baseType: !1, size: 64, extraData: !3)
