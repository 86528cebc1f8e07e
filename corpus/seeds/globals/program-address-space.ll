; A layout that puts functions and variables outside address space 0.
target datalayout = "E-P1-G2-p:16:8"
@entry = addrspace(2) global void () addrspace(1)* @f
define void @f() addrspace(1) {
  call addrspace(1) void @f()
  ret void
}
