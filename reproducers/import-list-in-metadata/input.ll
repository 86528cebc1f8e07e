; Metadata names the list of used globals, as Swift's does under AddressSanitizer, and the list has one that stays behind.
@version = weak constant i16 3
@llvm.used = appending global [1 x i16*] [i16* @version], section "llvm.metadata"
define void @start() {
  ret void
}
!excluded = !{!0}
!0 = !{[1 x i16*]* @llvm.used}
