; disjoint, nneg and the wrap flags of trunc.
define float @flags(i32 %a, i32 %b) {
  %or = or disjoint i32 %a, %b
  %wide = zext nneg i32 %or to i64
  %nuw = trunc nuw i64 %wide to i48
  %nsw = trunc nsw i48 %nuw to i24
  %both = trunc nuw nsw i24 %nsw to i8
  %real = uitofp nneg i8 %both to float
  ret float %real
}
