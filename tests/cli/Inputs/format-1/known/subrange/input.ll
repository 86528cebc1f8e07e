!keep = !{!0}
!0 = distinct !DISubrange()
