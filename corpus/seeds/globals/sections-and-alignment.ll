; Shared and separate sections, and alignments from least to greatest.
@a = global i8 0, section ".data.one", align 1
@b = global i8 0, section "__DATA,two words", align 536870912
@c = constant i8 0, section ".data.one"
define void @f() section ".text.cold" align 64 {
  ret void
}
