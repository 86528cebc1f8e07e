; A metadata argument wraps an instruction that comes later.
declare void @llvm.seed.note(metadata)
define i32 @early(i32 %x) {
  call void @llvm.seed.note(metadata i32 %late)
  %late = add i32 %x, 1
  ret i32 %late
}
