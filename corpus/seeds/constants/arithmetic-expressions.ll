; The binary constant expressions that remain, with flags.
@a = external global i8
@b = external global i8
@gap = global i32 trunc (i64 sub (i64 ptrtoint (i8* @a to i64), i64 ptrtoint (i8* @b to i64)) to i32)
@next = global i64 add nuw nsw (i64 ptrtoint (i8* @a to i64), i64 1)
define i64 @flip() {
  ret i64 xor (i64 sub nsw (i64 9, i64 ptrtoint (i8* @b to i64)), i64 -1)
}
