; The captures attribute, dead_on_return and errno memory.
; llvm: 21-
declare ptr @keep(ptr captures(none), ptr captures(address_is_null, read_provenance), ptr captures(address, ret: address, provenance))
declare void @scratch(ptr dead_on_return) memory(errnomem: write)
