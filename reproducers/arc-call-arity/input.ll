; A function of Objective-C's runtime, declared and called without its argument.
declare i8* @objc_retain()
define void @f() {
  call i8* @objc_retain()
  ret void
}
!clang.arc.retainAutoreleasedReturnValueMarker = !{!0}
!0 = !{!"x"}
