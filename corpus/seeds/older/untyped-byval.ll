; byval and sret from before they held a type.
; llvm: -11
%big = type { [4 x i64] }
declare void @pass(%big* sret, %big* byval)
define void @caller(%big* %p) {
  call void @pass(%big* sret %p, %big* byval %p)
  ret void
}
