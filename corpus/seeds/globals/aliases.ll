; Aliases of variables, functions, other aliases and expressions, with their properties.
@pair = global [2 x i32] zeroinitializer
@slot = thread_local global i8 0
@whole = weak_odr hidden alias [2 x i32], ptr @pair
@second = internal unnamed_addr alias i32, getelementptr inbounds (i8, ptr @pair, i64 4)
@again = dso_local dllexport alias i32, ptr @second
@local = thread_local(initialexec) alias i8, ptr @slot
@other = alias void (), ptr @function
define void @function() {
  ret void
}
