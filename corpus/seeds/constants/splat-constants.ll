; Splats of fixed and scalable vectors.
@fixed = global <4 x i32> splat (i32 7)
define <vscale x 2 x double> @scalable(<vscale x 2 x i64> %v) {
  %sum = add <vscale x 2 x i64> %v, splat (i64 -3)
  ret <vscale x 2 x double> splat (double 1.5)
}
