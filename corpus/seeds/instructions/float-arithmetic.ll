; Every floating-point operator, without flags.
define double @mix(double %a, double %b) {
  %add = fadd double %a, %b
  %sub = fsub double %add, 1.5
  %mul = fmul double %sub, %a
  %div = fdiv double %mul, %b
  %rem = frem double %div, 2.0
  %neg = fneg double %rem
  ret double %neg
}
