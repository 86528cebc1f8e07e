; An array that only metadata holds.
!table = !{!0}
!0 = !{[2 x i128] [i128 1, i128 2]}
