; Picks a result by a constant of more than 64 bits.
; exit: 3
@key = global i128 -18446744073709551617
define i32 @main() {
entry:
  %k = load volatile i128, i128* @key
  switch i128 %k, label %other [ i128 -1, label %low
                                 i128 -18446744073709551617, label %right ]
low:
  ret i32 2
right:
  ret i32 3
other:
  ret i32 1
}
