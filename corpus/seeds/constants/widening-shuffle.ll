; A constant shufflevector whose result is longer than its operands, which has a record of its own.
@a = external global i8
define <vscale x 4 x i32> @widen() {
  ret <vscale x 4 x i32> shufflevector (<vscale x 2 x i32> insertelement (<vscale x 2 x i32> undef, i32 7, i32 ptrtoint (i8* @a to i32)), <vscale x 2 x i32> undef, <vscale x 4 x i32> zeroinitializer)
}
