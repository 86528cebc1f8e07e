; A signed pointer with a deactivation symbol.
; llvm: 22-
@off = external global i8
@signed = global ptr ptrauth (ptr @target, i32 2, i64 5, ptr null, ptr @off)
declare void @target()
