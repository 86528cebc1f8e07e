; Computes its result in constant expressions that later readers turn into instructions.
; llvm: -14
; exit: 17
@anchor = global i64 0, align 8
define i32 @main() {
  ret i32 select (i1 icmp eq (i32 urem (i32 ptrtoint (i64* @anchor to i32), i32 8), i32 0), i32 17, i32 4)
}
