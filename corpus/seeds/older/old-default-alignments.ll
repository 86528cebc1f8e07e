; Accesses that state no alignment, under a layout that requires less than it prefers; and loop hints by their old names.
; llvm: -3
target datalayout = "e-p:32:32-i16:16:32-i64:32:64-f64:32:64"
define i64 @f(i64* %p, i16* %q, i1 %again) {
entry:
  %cell = alloca i64
  %half = alloca i16
  br label %loop
loop:
  %v = load i64, i64* %p
  store i64 %v, i64* %cell
  store i16 3, i16* %half
  %old = atomicrmw add i64* %p, i64 1 singlethread acquire
  %pair = cmpxchg weak volatile i64* %p, i64 %v, i64 %old acq_rel monotonic
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret i64 %v
}
!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.vectorizer.width", i32 4}
!2 = !{!"llvm.vectorizer.unroll", i32 2}
