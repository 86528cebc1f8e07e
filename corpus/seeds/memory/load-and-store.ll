; Plain and volatile loads and stores of scalars, vectors and aggregates.
define void @copy(ptr %from, ptr addrspace(2) %to) {
  %byte = load i8, ptr %from, align 1
  %lanes = load volatile <4 x float>, ptr %from, align 64
  %pair = load { i32, ptr }, ptr %from, align 8
  store i8 %byte, ptr addrspace(2) %to, align 536870912
  store volatile <4 x float> %lanes, ptr addrspace(2) %to, align 2
  store { i32, ptr } %pair, ptr %from, align 8
  ret void
}
