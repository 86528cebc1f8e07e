; Arrays and vectors of each element type that is stored as plain data.
@i16 = constant [2 x i16] [i16 -1, i16 2]
@i32 = constant [2 x i32] [i32 3, i32 -4]
@i64 = constant <2 x i64> <i64 -9223372036854775808, i64 6>
@i8 = constant <3 x i8> <i8 1, i8 2, i8 0>
@half = constant [2 x half] [half 0xH3C00, half 0xH8000]
@bfloat = constant <2 x bfloat> <bfloat 0xR3F80, bfloat 0xR4000>
@float = constant <2 x float> <float 1.0, float 1.0>
@double = constant [2 x double] [double 0.5, double -0.0]
