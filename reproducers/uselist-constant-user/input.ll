; A store's record has the pointer first, so the reader makes its constant before the value's.
@item = global i8 0
define void @f() {
  store i64 ptrtoint (i8* @item to i64), i64* bitcast (i8* getelementptr (i8, i8* @item, i64 8) to i64*)
  ret void
}
