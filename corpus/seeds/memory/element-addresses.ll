; getelementptr with no, constant, variable and vector indices.
%row = type { i32, [8 x i16] }
define <2 x ptr> @walk(ptr %p, i64 %i, <2 x i64> %v) {
  %same = getelementptr i8, ptr %p
  %field = getelementptr inbounds %row, ptr %same, i64 %i, i32 1, i8 -2
  %spread = getelementptr i16, ptr %field, <2 x i64> %v
  %fields = getelementptr %row, <2 x ptr> %spread, i32 1, <2 x i32> <i32 1, i32 1>
  ret <2 x ptr> %fields
}
