; Integer constant expressions that later readers turn into instructions.
; llvm: -14
@g = external global i8
define i64 @use(i64 %x) {
  %a = add i64 %x, sdiv exact (i64 ptrtoint (i8* @g to i64), i64 3)
  %b = add i64 %a, and (i64 lshr (i64 ptrtoint (i8* @g to i64), i64 2), i64 255)
  %c = add i64 %b, zext (i1 icmp ult (i8* @g, i8* inttoptr (i64 4096 to i8*)) to i64)
  ret i64 %c
}
