; Use-list orders of an argument and an instruction.
define i32 @shuffled(i32 %x) {
  %a = add i32 %x, 1
  %b = mul i32 %x, %a
  %c = sub i32 %x, %a
  %d = xor i32 %c, %a
  ret i32 %d
  uselistorder i32 %x, { 1, 2, 0 }
  uselistorder i32 %a, { 2, 1, 0 }
}
