; Parameter attributes for Swift, allocators and dead or writable memory.
declare swiftcc void @swift(ptr swiftself, ptr swifterror, ptr swiftasync)
declare noundef ptr @memory(ptr writeonly nofree, ptr writable dead_on_unwind, ptr allocptr, i64 allocalign)
