; atomicrmw fmaximum and fminimum.
; llvm: 21-
define float @update(ptr %p) {
  %a = atomicrmw fmaximum ptr %p, float 1.0 monotonic, align 4
  %b = atomicrmw fminimum ptr %p, float %a acquire, align 4
  ret float %b
}
