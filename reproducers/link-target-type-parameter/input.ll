; A target's type with a named struct as its parameter.
; llvm: 16-
%texel = type { float, float }
define void @sample(target("image", %texel) %image) {
  ret void
}
