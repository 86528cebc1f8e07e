; A node, a string, a constant and local values passed as arguments.
declare i64 @llvm.read_register.i64(metadata)
declare void @llvm.seed.note(metadata, metadata)
define i64 @pass(i32 %x) {
  %sp = call i64 @llvm.read_register.i64(metadata !0)
  call void @llvm.seed.note(metadata i32 %x, metadata i64 %sp)
  call void @llvm.seed.note(metadata !"text", metadata i32 5)
  ret i64 %sp
}
!0 = !{!"sp"}
