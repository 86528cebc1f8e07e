!all = !{!1}
!1 = distinct !DISubprogram(spFlags: 1471545907)
