; An invoke of an intrinsic whose name has a typed pointer in it. A reader upgrades calls at once, and other uses last.
; llvm: 13-15
declare void @callee()
declare i32 @personality(...)
declare token @llvm.experimental.gc.statepoint.p0f_isVoidf(i64, i32, void ()*, i32, i32, ...)

define void @poll() gc "statepoint-example" personality i32 (...)* @personality {
  %state = invoke token (i64, i32, void ()*, i32, i32, ...) @llvm.experimental.gc.statepoint.p0f_isVoidf(i64 0, i32 0, void ()* elementtype(void ()) @callee, i32 0, i32 0, i32 0, i32 0)
      to label %done unwind label %failed
done:
  ret void
failed:
  %pad = landingpad token cleanup
  ret void
}
