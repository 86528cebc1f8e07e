define void @f() !x !1 {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{!2}
!2 = !DICompositeType(tag: DW_TAG_structure_type, name: "v", flags: DIFlagVector, elements: !{!3}, identifier: "v")
!3 = !DISubrange(count: 2)
