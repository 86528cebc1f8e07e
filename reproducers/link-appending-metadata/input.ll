; A list that links append to, with an attachment.
@list = appending global [1 x i32] [i32 1], !note !0
!0 = !{}
