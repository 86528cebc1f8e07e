; Metadata that holds constants which nothing else uses.
@g = external global [4 x i32]
!root = !{!0}
!0 = !{i64 ptrtoint ([4 x i32]* @g to i64), { i8, half } { i8 1, half 0xH3C00 }, [2 x i8] c"hi", i128 -1, i7 undef}
