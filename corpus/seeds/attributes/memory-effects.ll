; The memory attribute, with effects that apply to all other memory too.
declare void @none() memory(none)
declare void @arguments(ptr) memory(argmem: readwrite)
declare void @written(ptr) memory(argmem: write)
define void @caller(ptr %p) {
  call void @arguments(ptr %p) memory(argmem: read)
  ret void
}
