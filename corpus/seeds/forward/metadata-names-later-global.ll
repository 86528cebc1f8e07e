; Metadata on a variable that names the variable itself and a later function.
@first = global i8 0, !note !0
define void @later() !note !0 {
  ret void
}
!0 = !{i8* @first, void ()* @later}
