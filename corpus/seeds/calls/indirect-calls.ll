; Calls through a value, in another address space, and with a type unlike the callee's.
declare void @plain()
define i32 @through(ptr %f, ptr addrspace(3) %g) {
  %a = call i32 %f(i32 1)
  %b = call addrspace(3) i32 %g(i32 %a, ptr %f)
  %c = call i32 @plain(i32 %b)
  call void null()
  ret i32 %c
}
