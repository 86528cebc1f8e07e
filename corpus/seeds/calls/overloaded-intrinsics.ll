; Intrinsics whose names spell their types.
declare i32 @llvm.ctlz.i32(i32, i1)
declare { i16, i1 } @llvm.sadd.with.overflow.i16(i16, i16)
declare <4 x float> @llvm.fma.v4f32(<4 x float>, <4 x float>, <4 x float>)
define <4 x float> @use(i32 %x, i16 %y, <4 x float> %v) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  %sum = call { i16, i1 } @llvm.sadd.with.overflow.i16(i16 %y, i16 1)
  %fused = call <4 x float> @llvm.fma.v4f32(<4 x float> %v, <4 x float> %v, <4 x float> %v)
  ret <4 x float> %fused
}
