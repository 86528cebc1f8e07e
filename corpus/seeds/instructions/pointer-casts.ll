; Casts to, from and between pointers, and vectors of them.
define ptr addrspace(5) @chain(ptr %p, <2 x ptr> %v) {
  %number = ptrtoint ptr %p to i64
  %pointer = inttoptr i64 %number to ptr addrspace(1)
  %moved = addrspacecast ptr addrspace(1) %pointer to ptr addrspace(5)
  %same = bitcast ptr %p to ptr
  %numbers = ptrtoint <2 x ptr> %v to <2 x i32>
  %null = icmp eq ptr %same, null
  ret ptr addrspace(5) %moved
}
