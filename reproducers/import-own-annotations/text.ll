; Write with -module-summary -bitcode-mdindex-threshold=0, then import @g with `llvm-lto -thinlto-action=import`.
target datalayout = "e"
target triple = "x86_64-unknown-linux-gnu"
define void @g() {
  ret void, !note !0
}
define void @h() {
  ret void, !note !0
}
!keep = !{!0}
!0 = !DINamespace(scope: !1)
!1 = distinct !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, annotations: !1)
