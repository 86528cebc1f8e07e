; invoke, landingpad and resume with typed pointers.
@kind = external constant i8*
declare i32 @personality(...)
declare void @risky(i32)
define void @guard() personality i8* bitcast (i32 (...)* @personality to i8*) {
entry:
  invoke void @risky(i32 1) to label %done unwind label %pad
pad:
  %e = landingpad { i8*, i32 } cleanup catch i8* bitcast (i8** @kind to i8*)
  resume { i8*, i32 } %e
done:
  ret void
}
