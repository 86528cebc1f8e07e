; alloca with counts of several types, large alignments and the inalloca and swifterror bits.
declare void @packed(ptr inalloca({ i32, i8 }))
define void @slots(i16 %n) {
  %plain = alloca i32, align 4
  %counted = alloca i8, i64 40, align 1
  %dynamic = alloca { i8, double }, i16 %n, align 32
  %huge = alloca i8, align 4294967296
  %error = alloca swifterror ptr, align 8
  %args = alloca inalloca { i32, i8 }, align 4
  call void @packed(ptr inalloca({ i32, i8 }) %args)
  ret void
}
