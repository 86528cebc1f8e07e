; Constant extractelement, insertelement and shufflevector that cannot be folded.
@a = external global i8
define <2 x i32> @lanes(i32* %out, <vscale x 2 x i32>* %wide) {
  store i32 extractelement (<2 x i32> <i32 1, i32 2>, i32 ptrtoint (i8* @a to i32)), i32* %out, align 4
  store <vscale x 2 x i32> shufflevector (<vscale x 2 x i32> insertelement (<vscale x 2 x i32> undef, i32 ptrtoint (i8* @a to i32), i32 0), <vscale x 2 x i32> undef, <vscale x 2 x i32> zeroinitializer), <vscale x 2 x i32>* %wide, align 8
  ret <2 x i32> insertelement (<2 x i32> <i32 3, i32 4>, i32 5, i32 ptrtoint (i8* @a to i32))
}
