; A unit for unified LTO has a typed table, and no definition of its own to be named after.
@vtable = linkonce_odr constant i64 0, !type !0
!llvm.module.flags = !{!1}
!0 = !{i64 0, !"_ZTS4Base"}
!1 = !{i32 1, !"UnifiedLTO", i32 1}
