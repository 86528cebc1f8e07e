; The mul and shl constant expressions.
; llvm: -18
@g = external global i8
define i64 @use() {
  ret i64 mul nuw (i64 shl (i64 ptrtoint (i8* @g to i64), i64 1), i64 3)
}
