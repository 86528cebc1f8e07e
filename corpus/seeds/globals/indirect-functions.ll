; ifuncs with linkage and visibility.
@fast = ifunc i32 (i32), i32 (i32)* ()* @resolver
@quiet = weak_odr hidden ifunc i32 (i32), i32 (i32)* ()* @other
define internal i32 (i32)* @resolver() {
  ret i32 (i32)* null
}
define i32 (i32)* @other() {
  ret i32 (i32)* null
}
