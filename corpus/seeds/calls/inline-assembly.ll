; Inline assembly with each flag, an indirect operand and several results.
define i32 @forms(i32 %x, ptr %p) {
  call void asm sideeffect "nop", "~{memory}"()
  call void asm alignstack "", ""()
  %a = call i32 asm inteldialect "mov $0, $1", "=r,r"(i32 %x)
  call void asm sideeffect unwind "caf\C3\A9", "=*m"(ptr elementtype(i32) %p)
  %pair = call { i32, i8 } asm "", "=r,=r,0"(i32 %a)
  ret i32 %a
}
