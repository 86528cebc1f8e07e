; cleanuppad, and cleanupret and catchswitch that unwind to a block.
declare i32 @__CxxFrameHandler3(...)
declare void @risky()
define void @guard(i32 %x) personality i32 (...)* @__CxxFrameHandler3 {
entry:
  invoke void @risky() to label %done unwind label %first
first:
  %one = cleanuppad within none [i32 %x]
  cleanupret from %one unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %last
handler:
  %pad = catchpad within %switch []
  catchret from %pad to label %done
last:
  %two = cleanuppad within none []
  cleanupret from %two unwind to caller
done:
  ret void
}
