; Every thread-local model, and a variable initialised from outside.
@general = thread_local global i32 0
@dynamic = thread_local(localdynamic) global i32 1
@initial = external thread_local(initialexec) global i32
@local = thread_local(localexec) global i32 3
@outside = externally_initialized global i32 4
