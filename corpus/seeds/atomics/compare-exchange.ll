; cmpxchg: weak, volatile, scoped, over-aligned, and with unlike orderings.
define i1 @swap(i64* %p, i64 %old, i8** %q) {
  %a = cmpxchg i64* %p, i64 %old, i64 1 monotonic monotonic, align 8
  %b = cmpxchg weak i64* %p, i64 2, i64 %old acq_rel acquire, align 32
  %c = cmpxchg volatile i64* %p, i64 %old, i64 3 syncscope("cluster") release monotonic, align 8
  %d = cmpxchg weak volatile i8** %q, i8* null, i8* undef seq_cst seq_cst, align 8
  %done = extractvalue { i64, i1 } %b, 1
  ret i1 %done
}
