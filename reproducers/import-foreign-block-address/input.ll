; A function that may be imported holds the address of a block of one that may not.
define i8* @lend() {
  ret i8* blockaddress(@keep, %inside)
}
define void @keep(i8* %where) {
  indirectbr i8* %where, [label %inside]
inside:
  ret void
}
