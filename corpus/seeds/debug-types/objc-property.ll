; DIObjCProperty. Its setter and getter are alike because releases before 22 swap them.
!types = !{!0}
!0 = !DIObjCProperty(name: "size", file: !1, line: 12, setter: "access", getter: "access", attributes: 2316, type: !2)
!1 = !DIFile(filename: "seed.m", directory: "/src")
!2 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
