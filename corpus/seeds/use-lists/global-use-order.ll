; Use-list orders of a variable and a function, across initializers and bodies.
@g = global i32 0
@p = global i32* @g
@q = global i32* @g
@r = global void ()* @callee
@s = global void ()* @callee
declare void @callee()
define i32 @first() {
  %v = load i32, i32* @g, align 4
  ret i32 %v
}
define void @second() {
  store i32 1, i32* @g, align 4
  ret void
}
uselistorder i32* @g, { 3, 1, 0, 2 }
uselistorder void ()* @callee, { 1, 0 }
