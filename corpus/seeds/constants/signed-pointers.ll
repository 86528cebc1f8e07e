; ptrauth constants, with and without discriminators.
@plain = global ptr ptrauth (ptr @target, i32 0)
@mixed = global ptr ptrauth (ptr @target, i32 2, i64 1234, ptr @mixed)
declare void @target()
