; Bundles with tags of the module's own: empty, repeated, and on an invoke.
declare void @sink(i32)
declare i32 @personality(...)
define void @bundles(i32 %x) personality i32 (...)* @personality {
entry:
  call void @sink(i32 %x) [ "bare"(), "twice"(i32 %x), "twice"(float 2.0, i32 %x) ]
  invoke void @sink(i32 0) [ "odd tag"(i8* null) ] to label %done unwind label %pad
pad:
  %e = landingpad i32 cleanup
  br label %done
done:
  ret void
}
