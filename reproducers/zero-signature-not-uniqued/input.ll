; A signed pointer's type whose key, discriminator and flags are all zero. A file that has its record twice gets two nodes.
define void @f() {
  ret void, !words !0
}
!types = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: null)
