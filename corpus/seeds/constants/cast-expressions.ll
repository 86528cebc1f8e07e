; Constant casts between pointers, integers and vectors.
@a = external addrspace(1) global i8
@moved = global ptr addrspacecast (ptr addrspace(1) @a to ptr)
@fixed = global ptr inttoptr (i64 4096 to ptr)
@real = global double bitcast (i64 ptrtoint (ptr addrspace(1) @a to i64) to double)
