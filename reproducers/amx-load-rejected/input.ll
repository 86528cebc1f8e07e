; The verifier allows this load.
define void @f(ptr %p) {
  %tile = load x86_amx, ptr %p
  ret void
}
