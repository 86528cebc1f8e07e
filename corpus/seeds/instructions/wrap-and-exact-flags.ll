; nuw, nsw and exact, on scalars and vectors.
define i16 @scalar(i16 %a, i16 %b) {
  %add = add nuw i16 %a, %b
  %sub = sub nsw i16 %add, %b
  %mul = mul nuw nsw i16 %sub, %a
  %shl = shl nuw nsw i16 %mul, 1
  %udiv = udiv exact i16 %shl, 2
  %sdiv = sdiv exact i16 %udiv, %a
  %lshr = lshr exact i16 %sdiv, 3
  %ashr = ashr exact i16 %lshr, %b
  ret i16 %ashr
}
define <2 x i8> @vector(<2 x i8> %a) {
  %add = add nsw <2 x i8> %a, <i8 1, i8 2>
  %ashr = ashr exact <2 x i8> %add, %a
  ret <2 x i8> %ashr
}
