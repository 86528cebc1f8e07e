; The no-wrap flags of getelementptr, on instructions and constants.
@bytes = external global [64 x i8]
@nuw = global ptr getelementptr nuw (i8, ptr @bytes, i64 3)
@nusw = global ptr getelementptr nusw (i8, ptr @bytes, i64 5)
define ptr @walk(ptr %p, i64 %i) {
  %a = getelementptr nuw i8, ptr %p, i64 %i
  %b = getelementptr nusw i8, ptr %a, i64 %i
  %c = getelementptr inbounds nuw i8, ptr %b, i64 %i
  %d = getelementptr nusw nuw i8, ptr %c, i64 %i
  ret ptr %d
}
