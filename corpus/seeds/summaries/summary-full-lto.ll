; The summary block of a module that opts out of ThinLTO.
; write: summary
@count = weak_odr global i32 0
define i32 @get() {
  %v = load i32, i32* @count, align 4
  ret i32 %v
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"ThinLTO", i32 0}
!1 = !{i32 1, !"EnableSplitLTOUnit", i32 1}
