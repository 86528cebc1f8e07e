; What LLVM 23 added: bytes, a preferred alignment, properties of assembly, and more flags, operations and attributes.
; llvm: 23-
module asm(target_features: "+sse2") "nop"

@bytes = global [2 x b8] [b8 1, b8 2]
@lanes = global <2 x b16> <b16 1, b16 -2>

declare void @spent(ptr dead_on_return, ptr dead_on_return(4)) nooutline flatten noipa denormal_fpenv(preservesign)

define b8 @forms(ptr %p, i32 %n, b8 %byte) prefalign(16) {
  store b32 5, ptr %p
  store b128 -7, ptr %p
  %integer = bitcast b8 %byte to i8
  %unsigned = uitofp nsz nneg i32 %n to float
  %signed = sitofp nsz i32 %n to float
  %most = atomicrmw fmaximumnum ptr %p, float %signed monotonic
  %each = atomicrmw elementwise add ptr %p, <2 x i32> zeroinitializer monotonic
  ret b8 %byte
}

!types = !{!0}
!0 = !DIBasicType(name: "t", scope: !2, file: !1, line: 7)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !DINamespace(name: "n", scope: null)
