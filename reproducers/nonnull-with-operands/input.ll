; Write with LLVM 15 or older.
define i8* @f(i8** %p) {
  %v = load i8*, i8** %p, !nonnull !0
  ret i8* %v
}
!0 = !{i32 1}
