; Atomic loads and stores in every ordering that they allow.
define void @orders(i32* %p) {
  %a = load atomic i32, i32* %p unordered, align 4
  %b = load atomic i32, i32* %p monotonic, align 8
  %c = load atomic volatile i32, i32* %p acquire, align 4
  %d = load atomic i32, i32* %p syncscope("singlethread") seq_cst, align 4
  store atomic i32 %a, i32* %p unordered, align 4
  store atomic i32 %b, i32* %p monotonic, align 16
  store atomic volatile i32 %c, i32* %p release, align 4
  store atomic i32 %d, i32* %p syncscope("singlethread") seq_cst, align 4
  ret void
}
