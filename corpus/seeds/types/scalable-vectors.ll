; Scalable vectors as values, in a struct and as constants.
define { <vscale x 4 x i32>, <vscale x 4 x i32> } @pair(<vscale x 4 x i32> %v, i32 %x) {
  %one = insertelement <vscale x 4 x i32> undef, i32 %x, i32 0
  %all = shufflevector <vscale x 4 x i32> %one, <vscale x 4 x i32> undef, <vscale x 4 x i32> zeroinitializer
  %sum = add <vscale x 4 x i32> %all, zeroinitializer
  %r = insertvalue { <vscale x 4 x i32>, <vscale x 4 x i32> } undef, <vscale x 4 x i32> %sum, 1
  ret { <vscale x 4 x i32>, <vscale x 4 x i32> } %r
}
