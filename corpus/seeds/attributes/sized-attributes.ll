; Attributes that hold a number.
declare align 4096 dereferenceable_or_null(1) i8* @sized(i8* align 1 dereferenceable(18446744073709551615))
declare i8* @one(i32) allocsize(0)
declare i8* @two(i32, i64) allocsize(1,0)
