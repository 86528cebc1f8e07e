; The reader itself gives such names to blocks, when it upgrades a constant expression.
define i8 @f() {
phi.constexpr:
  br label %next
next:
  %x = phi i8 [ 0, %phi.constexpr ]
  ret i8 %x
}
