; A function refers to a global only through its prefix data.
@tag = global i8 1
define void @marked() prefix i8* @tag {
  ret void
}
