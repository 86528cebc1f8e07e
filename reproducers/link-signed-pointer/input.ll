; A signed pointer whose parts the linker has to map.
; llvm: 19-
@secret = global i8 1
@guarded = global ptr ptrauth (ptr @secret, i32 0, i64 9)
