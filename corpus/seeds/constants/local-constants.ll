; Constants that two functions each hold in their own block, and one that the module holds too.
@shared = global i32 1000
define i32 @first(i32 %x) {
  %a = add i32 %x, 1000
  %b = mul i32 %a, 77
  %c = xor i32 %b, 77
  %d = sitofp i32 %c to float
  %e = fadd float %d, 2.5
  ret i32 %c
}
define { i32, float } @second() {
  ret { i32, float } { i32 77, float 2.5 }
}
