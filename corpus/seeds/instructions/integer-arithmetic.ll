; Every integer binary operator.
define i32 @mix(i32 %a, i32 %b) {
  %add = add i32 %a, %b
  %sub = sub i32 %add, 1
  %mul = mul i32 %sub, %a
  %udiv = udiv i32 %mul, %b
  %sdiv = sdiv i32 %udiv, -3
  %urem = urem i32 %sdiv, %add
  %srem = srem i32 %urem, 5
  %shl = shl i32 %srem, 2
  %lshr = lshr i32 %shl, %b
  %ashr = ashr i32 %lshr, 31
  %and = and i32 %ashr, %mul
  %or = or i32 %and, %sub
  %xor = xor i32 %or, -1
  ret i32 %xor
}
