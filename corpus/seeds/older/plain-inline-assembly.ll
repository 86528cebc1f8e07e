; Inline assembly with no pointer operand, which every release writes in its own record.
define i32 @forms(i32 %x) {
  call void asm sideeffect alignstack "nop", "~{memory}"()
  %r = call i32 asm inteldialect "mov $0, $1", "=r,r"(i32 %x)
  ret i32 %r
}
