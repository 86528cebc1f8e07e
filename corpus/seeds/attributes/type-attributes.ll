; Attributes that hold a type, one of which nothing else uses.
%big = type { [4 x i64] }
%only.here = type { i8, float }
declare void @pass(ptr sret(%big) align 8, ptr byval(%only.here), ptr byref([3 x i16]))
define void @caller(ptr %p) {
  call void @pass(ptr sret(%big) %p, ptr byval(%only.here) align 4 %p, ptr byref([3 x i16]) %p)
  ret void
}
