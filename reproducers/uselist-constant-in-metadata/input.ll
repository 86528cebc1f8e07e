; Besides the stores, a constant in metadata uses the variable.
@item = global i8 0
define void @f() {
  store i8 1, i8* @item
  store i8 2, i8* @item
  store i8 3, i8* @item
  ret void
}
!keep = !{!0}
!0 = !{i64 ptrtoint (i8* @item to i64)}
