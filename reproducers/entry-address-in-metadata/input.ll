@a = external constant [1 x ptr], !b !0
define void @c() {
d:
  ret void
}
!0 = !{ptr blockaddress(@c, %d)}
