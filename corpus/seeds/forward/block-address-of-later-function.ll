; A function takes the address of a block of a function that follows it.
define i8* @borrower() {
  ret i8* blockaddress(@owner, %spot)
}
define void @owner(i8* %to) {
entry:
  indirectbr i8* %to, [label %spot]
spot:
  ret void
}
