; select with a scalar and a vector condition, and freeze.
define <2 x i32> @pick(i1 %c, <2 x i1> %m, <2 x i32> %a, <2 x i32> %b, { i8, float } %s) {
  %whole = select i1 %c, <2 x i32> %a, <2 x i32> %b
  %lanes = select <2 x i1> %m, <2 x i32> %whole, <2 x i32> undef
  %pair = select i1 %c, { i8, float } %s, { i8, float } zeroinitializer
  %firm = freeze <2 x i32> %lanes
  %firm.pair = freeze { i8, float } %pair
  ret <2 x i32> %firm
}
