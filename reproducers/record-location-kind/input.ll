define void @f() {
    #dbg_label(!1, !3)
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !DILabel(scope: !2, name: "bfy", file: !3, line: 3)
!2 = distinct !DISubprogram(type: !DISubroutineType(types: null))
!3 = !DIFile(filename: "seed.c", directory: "/src")
