; The data layout, not the record, gives this alloca its address space.
target datalayout = "A5"
define void @slot() {
  %slot = alloca i64, align 8, addrspace(5)
  store i64 1, i64 addrspace(5)* %slot, align 8
  ret void
}
