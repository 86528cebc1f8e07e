; The attributes that LLVM 20 added.
; llvm: 20-
declare void @a(i8 noext) sanitize_realtime nodivergencesource
declare void @b() sanitize_realtime_blocking sanitize_type
define void @caller() {
  call void @b() coro_elide_safe
  ret void
}
