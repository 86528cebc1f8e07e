; The function attributes that every release has.
declare void @a() alwaysinline cold nounwind noreturn
declare void @b() noinline optnone naked nobuiltin noduplicate
declare void @c() inlinehint minsize optsize noimplicitfloat noredzone nonlazybind
declare void @d() returns_twice ssp uwtable convergent norecurse
declare void @e() sspreq safestack sanitize_address sanitize_memory sanitize_thread
declare void @f() unnamed_addr jumptable sspstrong alignstack(16)
define void @caller() {
  call void @b() builtin
  ret void
}
