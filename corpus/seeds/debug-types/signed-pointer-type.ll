; The pointer authentication fields and the annotations of DIDerivedType.
!types = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: null, annotations: !1, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 1234, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!1 = !{!{!"tag", !"signed"}}
