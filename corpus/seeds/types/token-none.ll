; The token type and its one constant.
declare i1 @llvm.coro.alloc(token)
define i1 @ask() {
  %r = call i1 @llvm.coro.alloc(token none)
  ret i1 %r
}
