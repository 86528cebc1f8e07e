; Follows pointers through initializers and calls the function that it finds.
; exit: 23
%link = type { %link*, i32 (i32)* }
@head = global %link { %link* @tail, i32 (i32)* null }
@tail = global %link { %link* @head, i32 (i32)* @twice_plus_one }
define internal i32 @twice_plus_one(i32 %x) {
  %twice = shl i32 %x, 1
  %r = or i32 %twice, 1
  ret i32 %r
}
define i32 @main() {
  %next = load %link*, %link** getelementptr (%link, %link* @head, i32 0, i32 0)
  %slot = getelementptr %link, %link* %next, i32 0, i32 1
  %f = load i32 (i32)*, i32 (i32)** %slot
  %r = call i32 %f(i32 11)
  ret i32 %r
}
