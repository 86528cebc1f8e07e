; atomicrmw with each integer operation that every release has.
define i32 @update(i32* %p, i32 %v) {
  %1 = atomicrmw xchg i32* %p, i32 %v monotonic
  %2 = atomicrmw add i32* %p, i32 %1 acquire
  %3 = atomicrmw sub i32* %p, i32 %2 release
  %4 = atomicrmw and i32* %p, i32 %3 acq_rel
  %5 = atomicrmw nand i32* %p, i32 %4 seq_cst
  %6 = atomicrmw volatile or i32* %p, i32 %5 monotonic
  %7 = atomicrmw xor i32* %p, i32 %6 monotonic
  %8 = atomicrmw max i32* %p, i32 %7 monotonic
  %9 = atomicrmw min i32* %p, i32 -1 monotonic
  %10 = atomicrmw umax i32* %p, i32 %9 monotonic
  %11 = atomicrmw umin i32* %p, i32 %10 monotonic
  ret i32 %11
}
