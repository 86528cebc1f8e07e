; Each allocation kind.
declare ptr @make(i64) allockind("alloc,zeroed,aligned") "alloc-family"="pool"
declare ptr @grow(ptr allocptr, i64) allockind("realloc,uninitialized") "alloc-family"="pool"
declare void @drop(ptr allocptr) allockind("free") "alloc-family"="pool"
