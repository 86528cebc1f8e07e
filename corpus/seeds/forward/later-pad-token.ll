; A cleanupret and a bundle that come before the pad that they name.
declare i32 @__CxxFrameHandler3(...)
declare void @risky()
define void @guard() personality i32 (...)* @__CxxFrameHandler3 {
entry:
  invoke void @risky() to label %done unwind label %pad
leave:
  call void @risky() [ "funclet"(token %token) ]
  cleanupret from %token unwind to caller
pad:
  %token = cleanuppad within none []
  br label %leave
done:
  ret void
}
