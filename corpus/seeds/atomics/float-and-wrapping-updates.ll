; atomicrmw on floats, vectors and pointers, and the wrapping operations.
define void @update(ptr %p, float %f, <2 x half> %h) {
  %1 = atomicrmw fadd ptr %p, float %f monotonic, align 16
  %2 = atomicrmw fsub ptr %p, float %1 syncscope("agent") acquire, align 4
  %3 = atomicrmw fmax ptr %p, float %2 release, align 4
  %4 = atomicrmw fmin ptr %p, <2 x half> %h seq_cst, align 4
  %5 = atomicrmw uinc_wrap ptr %p, i16 9 monotonic, align 2
  %6 = atomicrmw udec_wrap ptr %p, i16 %5 monotonic, align 2
  %7 = atomicrmw xchg ptr %p, ptr %p monotonic, align 8
  ret void
}
