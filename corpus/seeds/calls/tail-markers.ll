; tail, musttail and notail, with a variadic musttail.
declare i32 @next(i32)
declare void @forward(i8, ...)
define i32 @marks(i32 %x) {
  %a = tail call i32 @next(i32 %x)
  %b = notail call i32 @next(i32 %a)
  %c = musttail call i32 @next(i32 %b)
  ret i32 %c
}
define void @thunk(i8 %x, ...) {
  musttail call void (i8, ...) @forward(i8 %x, ...)
  ret void
}
