; The attributes and memory locations that LLVM 22 added.
; llvm: 22-
declare void @a() sanitize_alloc_token nocreateundeforpoison
declare void @b() memory(target_mem0: read, target_mem1: write)
