; range on narrow, wrapping, wide and vector values.
declare range(i8 -5, 5) i8 @narrow(i32 range(i32 10, 3), <2 x i64> range(i64 -9223372036854775808, 0))
declare range(i128 1, 36893488147419103232) i128 @wide()
