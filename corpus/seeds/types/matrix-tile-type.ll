; The x86_amx type.
define <256 x i32> @through(<256 x i32> %v) {
  %tile = bitcast <256 x i32> %v to x86_amx
  %back = bitcast x86_amx %tile to <256 x i32>
  ret <256 x i32> %back
}
