; A constrained intrinsic, whose modes are metadata strings passed as arguments.
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
define double @sum(double %a) strictfp {
  %r = call double @llvm.experimental.constrained.fadd.f64(double %a, double %a, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  ret double %r
}
