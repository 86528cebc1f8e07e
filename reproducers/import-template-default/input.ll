; Write with -module-summary -bitcode-mdindex-threshold=0, then import @g with `llvm-lto -thinlto-action=import`.
target datalayout = "e"
target triple = "x86_64-unknown-linux-gnu"
define void @g() {
  ret void, !note !0, !other !1
}
define void @h() {
  ret void, !note !0, !other !1
}
!0 = !DITemplateTypeParameter(type: null, defaulted: true)
!1 = !{}
