; Loads, stores, addresses and casts through typed pointers.
%row = type { i32, [4 x i16] }
@rows = global [2 x %row] zeroinitializer
define i8 addrspace(1)* @walk(i64 %i) {
  %slot = alloca %row*, align 8
  %row = getelementptr inbounds [2 x %row], [2 x %row]* @rows, i64 0, i64 %i
  store %row* %row, %row** %slot, align 8
  %v = load volatile i16, i16* getelementptr inbounds ([2 x %row], [2 x %row]* @rows, i64 0, i64 1, i32 1, i64 2), align 2
  %bytes = bitcast %row* %row to i8*
  %far = addrspacecast i8* %bytes to i8 addrspace(1)*
  ret i8 addrspace(1)* %far
}
