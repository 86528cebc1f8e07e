; extractelement, insertelement and shufflevector, with several index types.
define <3 x float> @lanes(<4 x float> %v, i8 %i) {
  %one = extractelement <4 x float> %v, i32 3
  %any = extractelement <4 x float> %v, i8 %i
  %put = insertelement <4 x float> undef, float %one, i64 0
  %more = insertelement <4 x float> %put, float %any, i8 %i
  %splat = shufflevector <4 x float> %more, <4 x float> undef, <4 x i32> zeroinitializer
  %short = shufflevector <4 x float> %splat, <4 x float> %v, <3 x i32> <i32 7, i32 undef, i32 1>
  ret <3 x float> %short
}
