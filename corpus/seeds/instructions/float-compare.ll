; Every fcmp predicate.
define void @order(float %a, float %b) {
  %1 = fcmp false float %a, %b
  %2 = fcmp oeq float %a, %b
  %3 = fcmp ogt float %a, %b
  %4 = fcmp oge float %a, %b
  %5 = fcmp olt float %a, %b
  %6 = fcmp ole float %a, %b
  %7 = fcmp one float %a, %b
  %8 = fcmp ord float %a, %b
  %9 = fcmp uno float %a, %b
  %10 = fcmp ueq float %b, %a
  %11 = fcmp ugt float %b, %a
  %12 = fcmp uge float %b, %a
  %13 = fcmp ult float %b, %a
  %14 = fcmp ule float %b, %a
  %15 = fcmp une float %b, 0.0
  %16 = fcmp true float %b, %a
  ret void
}
