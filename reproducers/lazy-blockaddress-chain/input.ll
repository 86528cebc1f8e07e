define void @a() {
  br label %l
l:
  ret void
}
define ptr @b() {
  br label %l
l:
  ret ptr blockaddress(@a, %l)
}
define ptr @c() {
  ret ptr blockaddress(@b, %l)
}
