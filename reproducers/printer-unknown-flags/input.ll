!all = !{!1}
!1 = distinct !DISubprogram(type: !DISubroutineType(types: null), spFlags: 1471545907)
