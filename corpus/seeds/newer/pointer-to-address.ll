; ptrtoaddr, as an instruction and a constant.
; llvm: 22-
@g = external global i8
@address = global i64 ptrtoaddr (ptr @g to i64)
define i64 @of(ptr %p) {
  %a = ptrtoaddr ptr %p to i64
  ret i64 %a
}
