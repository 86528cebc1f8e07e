; Names in each character class, and values with no name.
@0 = private constant i8 0
@"\01raw name" = global i8 1
@"caf\C3\A9" = global i8 2
define i32 @1(i32, i32 %six_bit.9, i32 %"seven bit") {
  %"\FFeight" = add i32 %0, %six_bit.9
  br label %"a block"
"a block":
  br label %"\E2\86\92"
"\E2\86\92":
  br label %plain
plain:
  ret i32 %"\FFeight"
}
