; Pointers in several address spaces, up to the highest.
@far = addrspace(16777215) global ptr addrspace(1) null
declare ptr addrspace(270) @convert(ptr, <2 x ptr addrspace(7)>) addrspace(2)
