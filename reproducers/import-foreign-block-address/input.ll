; A function that may be imported holds the addresses of blocks of two that may not.
@first = constant i8* blockaddress(@right, %inside)
define i8* @lend(i1 %which) {
  %address = select i1 %which, i8* blockaddress(@right, %inside), i8* blockaddress(@left, %inside)
  ret i8* %address
}
define void @left(i8* %where) {
  indirectbr i8* %where, [label %inside]
inside:
  ret void
}
define void @right(i8* %where) {
  indirectbr i8* %where, [label %inside]
inside:
  ret void
}
