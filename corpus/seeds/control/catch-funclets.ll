; catchswitch, catchpad and catchret, nested, with the funclet bundle.
declare i32 @__CxxFrameHandler3(...)
declare void @risky()
define void @guard() personality i32 (...)* @__CxxFrameHandler3 {
entry:
  %slot = alloca i32, align 4
  invoke void @risky() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %typed, label %any] unwind to caller
typed:
  %pad = catchpad within %switch [i8* null, i32 8, i32* %slot]
  invoke void @risky() [ "funclet"(token %pad) ] to label %leave unwind label %inner
leave:
  catchret from %pad to label %done
inner:
  %nested = catchswitch within %pad [label %deep] unwind to caller
deep:
  %deep.pad = catchpad within %nested []
  catchret from %deep.pad to label %leave
any:
  %rest = catchpad within %switch []
  catchret from %rest to label %done
done:
  ret void
}
