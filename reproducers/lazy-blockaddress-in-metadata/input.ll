; Only @late's own metadata takes the address, so the writer does not list @late among the users of @owner's blocks.
define void @owner() {
  br label %spot
spot:
  ret void
}
define void @late() {
  ret void, !where !0
}
!0 = !{i8* blockaddress(@owner, %spot)}
