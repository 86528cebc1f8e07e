; DISubrangeType and each kind of DIFixedPointType.
; llvm: 21-
!types = !{!0, !3, !4, !5}
!0 = !DISubrangeType(name: "day", file: !1, line: 2, scope: !1, size: 8, align: 16, baseType: !2, lowerBound: 1, upperBound: 31, stride: 3, bias: -1)
!1 = !DIFile(filename: "seed.adb", directory: "/src")
!2 = !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed)
!3 = !DIFixedPointType(name: "binary", size: 32, align: 64, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4)
!4 = !DIFixedPointType(name: "decimal", size: 16, encoding: DW_ATE_unsigned_fixed, kind: Decimal, factor: 2)
!5 = !DIFixedPointType(name: "ratio", size: 64, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: 3, denominator: 100)
