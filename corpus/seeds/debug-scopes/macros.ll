; Macros inside nested macro files.
!macros = !{!0}
!0 = !DIMacroFile(line: 1, file: !1, nodes: !{!2, !3})
!1 = !DIFile(filename: "seed.h", directory: "/src")
!2 = !DIMacro(type: DW_MACINFO_define, line: 2, name: "TWICE(x)", value: "((x) * 2)")
!3 = distinct !DIMacroFile(line: 3, file: !1, nodes: !{!4})
!4 = distinct !DIMacro(type: DW_MACINFO_undef, line: 4, name: "TWICE")
