; The node must stay distinct.
!keep = !{!0}
!0 = distinct !DIGenericSubrange(count: 1, lowerBound: 0, stride: 1)
